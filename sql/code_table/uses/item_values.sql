{% from "code_table/uses/item_of.sql" import item_of %}
-- Evenly spaced quantiles of the mined values in each range, or a category's one value.
WITH sqlmine_mined AS MATERIALIZED (
    FROM {{ rows }}
    WHERE sqlmine_position IN (
        SELECT present.position
        FROM {{ entities }} AS present JOIN sqlmine.entities AS stored USING (entity)
        WHERE stored.run = {{ run }} AND NOT stored.held_out
    )
)
{% for attribute in attributes %}
SELECT
    {{ loop.index0 }} AS column_index,
    item_index,
    {% if attribute.read_as not in ("numeric", "date") %}
    [min(value)::VARCHAR]
    {% elif attribute.sql_type == "VARCHAR" %}
    list_transform(quantile_disc((TRY_CAST(value AS DOUBLE), value), {{ levels }}), lambda pair: pair[2])
    {% else %}
    quantile_disc(value, {{ levels }})::VARCHAR[]
    {% endif %} AS texts
FROM (SELECT {{ item_of(attribute) | sql }}, {{ attribute.name | name }} FROM sqlmine_mined) AS cells(item_index, value)
WHERE item_index IS NOT NULL
GROUP BY item_index
{% if not loop.last %}UNION ALL{% endif %}

{% endfor %}

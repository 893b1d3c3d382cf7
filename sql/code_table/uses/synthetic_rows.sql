SELECT
{% include "code_table/uses/synthetic_keys.sql" %}
{% for attribute in attributes %}
    coalesce(cells.value_{{ loop.index0 }}, {{ "0" if attribute.is_flag else none }})::{{ attribute.sql_type | sql }} AS {{ attribute.name | name }},
{% endfor %}
FROM {{ drawn }} AS drawn
JOIN {{ tables }} AS tables USING (table_index)
LEFT JOIN (
    SELECT position, {% for attribute in attributes %}min(value) FILTER (column_index = {{ loop.index0 }}) AS value_{{ loop.index0 }}, {% endfor %}

    FROM (SELECT position, column_index, texts[draw % len(texts) + 1] AS value FROM {{ drawn_cells }} JOIN {{ item_values }} USING (item_index))
    GROUP BY position
) AS cells USING (position)
ORDER BY drawn.position

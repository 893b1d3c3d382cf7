{% set type = population.source.columns[parameters.item] %}
{% set is_list = type.endswith("]") %}
-- Baskets in the source's form: a list each, or a row for each item. There an empty basket has one row, of NULL.
WITH cells AS (
    SELECT position, item_index, item FROM {{ drawn_cells }} JOIN {{ alphabet }} USING (item_index)
)
SELECT
{% include "code_table/uses/synthetic_keys.sql" %}
{% if is_list %}
    coalesce(cells.items, [])::{{ (type.rpartition("[")[0] ~ "[]") | sql }} AS {{ parameters.item | name }}
{% else %}
    cells.item::{{ type | sql }} AS {{ parameters.item | name }}
{% endif %}
FROM {{ drawn }} AS drawn
JOIN {{ tables }} AS tables USING (table_index)
{% if is_list %}
LEFT JOIN (SELECT position, list(item ORDER BY item_index) AS items FROM cells GROUP BY position) AS cells USING (position)
ORDER BY drawn.position
{% else %}
LEFT JOIN cells USING (position)
ORDER BY drawn.position, cells.item_index
{% endif %}

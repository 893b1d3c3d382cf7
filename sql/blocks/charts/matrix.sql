-- The blocks of the largest groups. An undirected graph stores one half, which is mirrored.
WITH stored AS (
    SELECT pattern, row_group, item_group, n_rows, n_items, density, items FROM sqlmine.blocks WHERE run = {{ run }}
), whole AS (
    FROM stored
{% if parameters.graph == "undirected" %}
    UNION ALL
    SELECT pattern, item_group, row_group, n_items, n_rows, density, items FROM stored WHERE row_group <> item_group
{% endif %}
)
SELECT *, (SELECT count(*) FROM whole) AS total
FROM whole
WHERE row_group <= {{ most }} AND item_group <= {{ most }}
ORDER BY row_group, item_group

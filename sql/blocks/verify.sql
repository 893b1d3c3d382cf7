{% set undirected = parameters.graph == "undirected" %}
WITH listed AS ({% include "core/matrix_ones.sql" %}),
groups AS (FROM sqlmine.block_groups WHERE run = {{ run }}),
stored AS (FROM sqlmine.blocks WHERE run = {{ run }}),
figures AS (SELECT map(list(metric), list(value)) AS figure FROM sqlmine.metrics WHERE run = {{ run }}),
placed AS (
    SELECT entity, item, entity_groups.group_number AS one, item_groups.group_number AS other
    FROM listed
    JOIN {{ entities }} USING (position)
    LEFT JOIN groups AS entity_groups ON entity_groups.axis = 'entity' AND entity_groups.member = entity
    LEFT JOIN groups AS item_groups ON item_groups.axis = 'item' AND item_groups.member = item
), counted AS (
{% if undirected %}
    SELECT least(one, other) AS row_group, greatest(one, other) AS item_group,
        count(DISTINCT (least(entity, item), greatest(entity, item))) AS ones
{% else %}
    SELECT one AS row_group, other AS item_group, count(*) AS ones
{% endif %}
    FROM placed
    GROUP BY ALL
), sizes AS (
    SELECT axis, group_number, count(*) AS size FROM groups GROUP BY ALL
), expected AS (
    SELECT one.group_number AS row_group, other.group_number AS item_group, one.size AS n_rows, other.size AS n_items,
        if(
            {{ parameters.graph is not none }} AND one.group_number = other.group_number,
            one.size * (one.size - 1) // {{ 2 if undirected else 1 }} + one.size * (SELECT bool_or(entity = item)::INTEGER FROM placed),
            one.size * other.size
        ) AS cells
    FROM sizes AS one, sizes AS other
    WHERE one.axis = 'entity' AND other.axis = 'item' AND (one.group_number <= other.group_number OR {{ not undirected }})
), recomputed AS (
    SELECT *, log2(cells + 1) + if(ones IN (0, cells), 0, ones * log2(cells / ones) + (cells - ones) * log2(cells / (cells - ones))) AS bits
    FROM (SELECT * REPLACE (coalesce(ones, 0) AS ones) FROM expected FULL JOIN counted USING (row_group, item_group))
), bounds AS (
    SELECT axis, size, row_number() OVER rising AS step, sum(size) OVER rising AS below
    FROM sizes
    WHERE axis = 'entity' OR {{ parameters.graph is none }}
    WINDOW rising AS (PARTITION BY axis ORDER BY size, group_number)
), partitions AS (
    {% from "core/code_lengths.sql" import universal_bits %}
    SELECT {{ universal_bits("sum(size)") | sql }} + {{ universal_bits("count(*)") | sql }}
        + sum(if(step > 1, log2(below - step + 1), 0))
{% if parameters.encoding == "survey" %}
        + sum(size) * log2(sum(size)) AS bits
{% else %}
        + (lgamma(sum(size) + 1) - sum(lgamma(size + 1))) / ln(2) AS bits
{% endif %}
    FROM bounds
    GROUP BY axis
)
SELECT 'blocks have the stored sizes, ones and bits', count(*) FILTER (
    (stored.n_rows, stored.n_items, stored.cells, stored.ones)
        IS DISTINCT FROM (recomputed.n_rows, recomputed.n_items, recomputed.cells, recomputed.ones)
    OR abs(stored.bits - recomputed.bits) > 1e-3 + 1e-6 * stored.bits
)
FROM stored FULL JOIN recomputed USING (row_group, item_group)
UNION ALL
SELECT 'total_bits is the length of the description', count(*) FILTER (
    abs(
        (SELECT sum(bits) FROM recomputed) + (SELECT sum(bits) FROM partitions) + {{ 1 if parameters.graph else 0 }}
        - figure['total_bits']
    ) > 1e-3 + 1e-6 * figure['total_bits']
)
FROM figures
UNION ALL
SELECT 'bitmaps hold the groups', count(*)
FROM stored
JOIN (FROM sqlmine.supports WHERE run = {{ run }}) USING (pattern)
JOIN (
    SELECT group_number AS row_group, bitstring_agg(position, 0, {{ population.bits - 1 }}) AS members
    FROM groups JOIN {{ entities }} ON axis = 'entity' AND member = entity
    GROUP BY ALL
) USING (row_group)
WHERE bitmap <> members

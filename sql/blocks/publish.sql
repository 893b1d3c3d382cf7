{% from "core/item_lists.sql" import first_names %}
INSERT INTO sqlmine.blocks
WITH item_groups AS (
    SELECT group_number, {{ first_names("member", "n_cells DESC, node") | sql }} AS names
    FROM {{ members }}
    WHERE axis = 'item'
    GROUP BY group_number
)
SELECT
    {{ run }}, pattern, row_group, item_group, item_groups.names, n_rows, n_items, cells, ones,
    density, density / overall, bits, saved_bits
FROM {{ ranked }} JOIN item_groups ON group_number = item_group
ORDER BY pattern;

INSERT INTO sqlmine.block_groups
SELECT {{ run }}, axis, group_number, member FROM {{ members }} ORDER BY axis, group_number, node;

INSERT INTO sqlmine.patterns
SELECT
    {{ run }}, 'blocks', pattern,
{% if options.graph %}
    if(
        row_group = item_group,
        format('The {:,} nodes of group {} ({}) link to one another', n_rows, row_group, items),
        format('The {:,} nodes of group {} link to the {:,} of group {} ({})', n_rows, row_group, n_items, item_group, items)
    ) || printf(' in %.3g%% of pairs', 100 * density)
{% else %}
    format('The {:,} entities of group {} hold {}', n_rows, row_group, items) || printf(' in %.3g%% of cells', 100 * density)
{% endif %}
        || printf(', %.1f times the overall share', lift),
    n_rows
FROM sqlmine.blocks SEMI JOIN (FROM {{ ranked }} WHERE is_dense) USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern;

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', n_rows, NULL, bitmap::BIT
FROM {{ ranked }} JOIN {{ row_groups }} USING (row_group)
WHERE is_dense AND pattern <= {{ most_bitmaps }};

INSERT INTO sqlmine.block_outliers
WITH costly AS (
    -- Only the sparsest blocks are needed to fill the list.
    SELECT pattern, row_group, item_group,
        -- The block's bits less its bits with one one fewer.
        (cells - ones + 1) * log2(cells - ones + 1) - (cells - ones) * log2(greatest(cells - ones, 1))
            - ones * log2(ones) + (ones - 1) * log2(greatest(ones - 1, 1)) AS cost
    FROM {{ ranked }}
    WHERE ones > 0 AND density < overall
    QUALIFY sum(ones) OVER (ORDER BY cost DESC, pattern) - ones < {{ options.max_outliers }}
), cells AS (
{% if options.graph == "undirected" %}
    SELECT least(position, item_index) AS position, greatest(position, item_index) AS item_index
{% else %}
    SELECT position, item_index
{% endif %}
    FROM {{ basket_cells }} JOIN {{ items }} USING (value)
), found AS (
    SELECT DISTINCT pattern, cost, position, item_index
    FROM cells
    JOIN (SELECT node AS position, group_number AS one FROM {{ members }} WHERE axis = 'entity') USING (position)
    JOIN (SELECT node AS item_index, group_number AS other FROM {{ members }} WHERE axis = 'item') USING (item_index)
{% if options.graph == "undirected" %}
    JOIN costly ON row_group = least(one, other) AND item_group = greatest(one, other)
{% else %}
    JOIN costly ON row_group = one AND item_group = other
{% endif %}
    ORDER BY cost DESC, pattern, position, item_index
    LIMIT {{ options.max_outliers }}
)
SELECT {{ run }}, row_number() OVER (ORDER BY cost DESC, pattern, position, item_index) AS rank, entity, item, pattern, cost
FROM found JOIN {{ entities }} USING (position) JOIN {{ items }} USING (item_index)
ORDER BY rank;

SELECT
    column_index,
    unnest(range(1, 1 + greatest(len(edges), len(categories))))::INTEGER AS code,
    unnest(edges) AS edge,
    unnest(categories) AS category
FROM {{ bin_lists }}

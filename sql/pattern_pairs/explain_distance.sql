-- A row with no way to another class keeps one result row, with NULL for the distance.
WITH changes AS (
    SELECT row_index, class_index, proven, len(ranges) AS distance, unnest(ranges) AS range_index FROM {{ routes }}
)
SELECT
    entity,
    prediction,
    {{ voters | map(attribute="name") | list }}[class_index + 1] AS becomes,
    distance,
    proven,
    attribute,
    cells[attribute] AS value,
    description AS change,
    predicate
FROM {{ predicted }}
JOIN {{ row_ranges }} USING (position)
LEFT JOIN changes USING (row_index)
LEFT JOIN (FROM sqlmine.pattern_pair_ranges WHERE run = {{ run }}) USING (range_index)
ORDER BY position, range_index

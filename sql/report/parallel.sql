-- One row a finding: its axes with the spans of percentiles that meet each, and its lines by kind.
WITH tests AS (
    SELECT attribute, predicate, dense_rank() OVER (PARTITION BY attribute ORDER BY predicate) AS test
    FROM (SELECT DISTINCT attribute, predicate FROM {{ axes }})
), met AS (
    SELECT attribute, predicate, rank, bool_or(holds[test]) AS is_met
    FROM {{ ranks }} JOIN tests USING (attribute)
    GROUP BY ALL
), stretches AS (
    SELECT *, count(*) FILTER (NOT is_met) OVER (PARTITION BY attribute, predicate ORDER BY rank) AS stretch FROM met
), spans AS (
    SELECT attribute, predicate, list(span ORDER BY span) AS spans
    FROM (SELECT attribute, predicate, stretch, [min(rank), max(rank)] AS span FROM stretches WHERE is_met GROUP BY ALL)
    GROUP BY ALL
), drawn AS (
    SELECT pattern, kind, unnest(min_by(position, hash(position::VARCHAR), {{ most }})) AS position FROM {{ kinds }} GROUP BY pattern, kind
), lines AS (
    SELECT pattern, kind, position, list(rank ORDER BY axis) AS line
    FROM drawn JOIN {{ axes }} USING (pattern) JOIN {{ ranks }} USING (attribute, position)
    GROUP BY ALL
), bundles AS (
    SELECT pattern, list({'kind': kind, 'lines': lines} ORDER BY kind) AS bundles
    FROM (SELECT pattern, kind, list(line ORDER BY position) AS lines FROM lines GROUP BY ALL)
    GROUP BY pattern
)
FROM bundles JOIN (
    SELECT pattern, list({'label': label, 'spans': spans} ORDER BY axis) AS axes
    FROM {{ axes }} LEFT JOIN spans USING (attribute, predicate)
    GROUP BY pattern
) USING (pattern)

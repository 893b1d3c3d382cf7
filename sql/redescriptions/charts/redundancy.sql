WITH numbers AS (
    SELECT pattern FROM sqlmine.redescriptions WHERE run = {{ run }} AND pattern <= {{ most }}
)
SELECT one.pattern, list(coalesce(row_jaccard, (one.pattern = another.pattern)::DOUBLE) ORDER BY another.pattern) AS shares
FROM numbers AS one
CROSS JOIN numbers AS another
LEFT JOIN (FROM sqlmine.redescription_overlaps WHERE run = {{ run }}) AS stored
    ON stored.pattern = least(one.pattern, another.pattern) AND stored.other = greatest(one.pattern, another.pattern)
GROUP BY one.pattern
ORDER BY one.pattern

SELECT entity, pattern, score, coalesce(coverage, 0) AS coverage, coalesce(matches, false) AS matches
FROM {{ entities }}
CROSS JOIN (SELECT pattern FROM sqlmine.triclusters WHERE run = {{ run }})
LEFT JOIN {{ scores }} USING (position, pattern)
ORDER BY position, pattern

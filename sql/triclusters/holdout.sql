-- For each tricluster, the held-out observations: all, of its outcome, that match it, and both.
SELECT
    pattern,
    count(*) AS total,
    count(*) FILTER (is_own) AS marked,
    count(*) FILTER (matches) AS drawn,
    count(*) FILTER (is_own AND matches) AS hits
FROM (
    SELECT pattern, position, labels.class_index = boxes.class_index AND labels.class_index >= 0 AS is_own
    FROM {{ boxes }} AS boxes, {{ labels }} AS labels
    WHERE held_out
)
LEFT JOIN {{ scores }} USING (pattern, position)
GROUP BY pattern

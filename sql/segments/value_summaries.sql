-- Sums are taken in order, so that their last digits do not depend on the order of the rows.
SELECT *, printf('about %.6g, give or take %.3g', level, spread) AS words
FROM (
    SELECT pattern, count(*) AS occurrences, avg(value ORDER BY value) AS level, stddev_pop(value ORDER BY value) AS spread
    FROM {{ cells }} JOIN {{ placed }} USING (position)
    GROUP BY pattern
)

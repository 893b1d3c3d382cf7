-- The most frequent events, in the order of their mean times.
WITH occurring AS (
    FROM sqlmine.segment_events WHERE run = {{ run }}
), events AS (
    SELECT event, sum(pattern * occurrences) / sum(occurrences) AS middle, count(*) OVER () AS total
    FROM occurring
    GROUP BY event
    ORDER BY sum(occurrences) DESC, event
    LIMIT {{ most }}
)
SELECT event, total, list(coalesce(rate, 0) ORDER BY pattern) AS rates
FROM events CROSS JOIN {{ drawn }} LEFT JOIN occurring USING (event, pattern)
GROUP BY event, total, middle
ORDER BY middle, event

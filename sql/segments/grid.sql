-- The grid whose spacing is the smallest difference of times, and its size if every time lies on it.
WITH grid AS (
    SELECT min(tick) AS origin, nullif(min(difference), 0) AS spacing
    FROM (SELECT tick, tick - lag(tick) OVER (ORDER BY position) AS difference FROM {{ ticks }})
)
SELECT origin, spacing, if(bool_and(coalesce((tick - origin) % spacing = 0, false)), (max(tick) - origin) // spacing + 1, NULL)
FROM {{ ticks }}, grid
GROUP BY origin, spacing

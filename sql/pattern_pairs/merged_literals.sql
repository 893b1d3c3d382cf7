-- The conditions of both patterns of each pair, and the ranges into which they cut the columns.
WITH literals AS (
    SELECT pattern, unnest(CASE WHEN is_main THEN ['support', 'spanned'] ELSE ['spanned'] END) AS part, found_literals.*
    FROM {{ found_literals }} AS found_literals JOIN {{ pairs }} USING (found)
), starts AS (
    SELECT DISTINCT column_index, ordered, last_code,
        unnest(CASE WHEN ordered THEN [0, 1, low, high + 1] ELSE range(last_code + 1) END)::INTEGER AS low
    FROM {{ found_literals }} JOIN {{ columns }} USING (column_index)
), ranges AS (
    SELECT column_index, low,
        lead(low, 1, last_code + 1) OVER (PARTITION BY column_index ORDER BY low) - 1 AS high,
        CASE WHEN low = 0 THEN 'missing' WHEN ordered THEN 'interval' WHEN low < last_code THEN 'category' ELSE 'other' END AS kind
    FROM starts
    WHERE low <= last_code
)
-- Two bounds make one interval, and x = a makes any x <> b needless.
SELECT pattern, part, column_index, max(low) AS low, min(high) AS high, negated, or_missing
FROM literals
GROUP BY pattern, part, column_index, negated, or_missing, CASE WHEN negated THEN low END
QUALIFY NOT negated OR bool_and(negated) OVER (PARTITION BY pattern, part, column_index)
UNION ALL
-- The last range of a column of categories is written as IS NOT NULL.
SELECT NULL, kind, column_index, low * (kind <> 'other')::INTEGER, high * (kind <> 'other')::INTEGER, kind = 'other', kind = 'missing'
FROM ranges

-- Each number as text, with the labels of the same value. One that has none keeps its digits, and NaN is missing.
SELECT
    text AS sqlmine_number,
    list(DISTINCT label ORDER BY label) FILTER (label IS NOT NULL) AS sqlmine_labels,
    coalesce(min(label), regexp_replace(text, '\.0$', '')) AS sqlmine_label
FROM (SELECT DISTINCT {{ column | name }}::VARCHAR FROM {{ table }}) AS numbers(text)
LEFT JOIN {{ labels }} AS labels(label) ON text::DOUBLE = TRY_CAST(label AS DOUBLE)
    -- Doubles merge long codes.
    AND TRY_CAST(text AS HUGEINT) IS NOT DISTINCT FROM TRY_CAST(label AS HUGEINT)
WHERE NOT isnan(text::DOUBLE)
GROUP BY text

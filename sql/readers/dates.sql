{% from "readers/cells.sql" import is_declared_missing, is_usually_missing, moment %}
-- How well a column's dates are read with these formats.
WITH parsed AS (
    SELECT value, min(number) AS number, {{ moment("value", formats) | sql }} AS moment
    FROM (SELECT number, {{ column.key | sql }} AS value FROM {{ file_cells }})
    GROUP BY value
    HAVING NOT {{ is_declared_missing("value", file_missing) | sql }} AND NOT {{ is_usually_missing("value") | sql }}
)
SELECT
    count(*) FILTER (moment IS NULL),
    min(number) FILTER (moment IS NULL),
    arg_min(value, number) FILTER (moment IS NULL),
    bool_or(moment <> moment::DATE),
    sum(hash(value, moment)) FILTER (moment IS NOT NULL)
FROM parsed

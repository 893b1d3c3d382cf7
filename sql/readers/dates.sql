{% from "readers/cells.sql" import instant, is_declared_missing, is_usually_missing, local_time %}
-- How well a column's dates are read with these formats.
WITH parsed AS (
    SELECT
        value,
        min(number) AS number,
        {{ local_time("value", formats) | sql }} AS local_time,
        coalesce(epoch_us(local_time), epoch_us({{ instant("value", formats) | sql }})) AS moment
    FROM (SELECT number, {{ column.key | sql }} AS value FROM {{ file_cells }})
    GROUP BY value
    HAVING NOT {{ is_declared_missing("value", file_missing) | sql }} AND NOT {{ is_usually_missing("value") | sql }}
)
SELECT
    count(*) FILTER (moment IS NULL),
    min(number) FILTER (moment IS NULL),
    arg_min(value, number) FILTER (moment IS NULL),
    bool_or(local_time <> local_time::DATE),
    bool_or(local_time IS NULL AND moment IS NOT NULL),
    min(number) FILTER (local_time IS NOT NULL),
    sum(hash(value, moment)) FILTER (moment IS NOT NULL)
FROM parsed

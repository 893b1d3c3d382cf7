{% from "core/values.sql" import is_number, may_be_code %}
{% from "readers/cells.sql" import ISO_TIME, SPACE, UNIT, ZONE, is_declared_missing, is_usually_missing, matches %}
{% set SIGN, LEAD, EXPONENT = "[-+−]?", "[1-9]\\d{0,2}", "([eE][-+]?\\d+)?" %}
{% set MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*" %}
{% set DAY = "\\d\\d?[/-]\\d\\d?[/-](\\d\\d){1,2}|\\d\\d?\\.\\d\\d?\\.\\d{4}|\\d{4}[/.]\\d\\d?[/.]\\d\\d?"
    ~ "|\\d\\d?[ -]" ~ MONTH ~ "[ -](\\d\\d){1,2}|" ~ MONTH ~ " \\d\\d?, \\d{4}" %}
{% set FIGURE = "\\d([\\d.,]|" ~ SPACE ~ ")*" %}
{% macro has(pattern) %}{{ matches("value", pattern) | sql }}{% endmacro %}
-- The shapes of each column's values, from every row. The commonest are tested first.
WITH shaped AS (
    SELECT *, CASE
        WHEN value = '' THEN 'empty'
        WHEN {{ is_declared_missing("value", file_missing) | sql }} THEN 'declared_missing'
        WHEN {{ has("-?(0|[1-9]\\d{0,14})(\\.00?)?") | sql }} THEN 'integer'
        WHEN {{ has("[-+]?" ~ LEAD ~ "\\.\\d{3}") | sql }} THEN 'point_or_group'
        WHEN {{ is_number("value") | sql }} THEN CASE
            WHEN {{ has("[-+]?\\d{16,}\\.0*") | sql }} THEN 'huge_point_zero'
            WHEN contains(value, '.') THEN 'point'
            WHEN {{ may_be_code("value") | sql }} THEN 'code_or_power'
            WHEN NOT {{ has("[-+]?\\d+") | sql }} THEN 'any_mark'  -- 1e5, inf
            WHEN TRY_CAST(value AS BIGINT) IS NULL THEN 'huge_integer'
            WHEN {{ has("\\+\\d{8,}") | sql }} THEN 'code'  -- A telephone number.
            ELSE 'integer'
        END
        WHEN {{ has(ISO_TIME ~ "(" ~ ZONE ~ ")?") | sql }} THEN 'iso_date'
        WHEN {{ has("(" ~ DAY ~ ")( \\d\\d?:\\d\\d[\\d:.]*( [AaPp][Mm])?)?") | sql }} THEN 'written_date'
        WHEN NOT {{ has("[-+−($€£¥₹ ,]*\\d.*") | sql }} THEN CASE
            WHEN lower(value) IN ('true', 'false') THEN 'truth'
            WHEN length(value) <= 7 AND {{ is_usually_missing("value") | sql }} THEN 'usually_missing'
            ELSE 'word'
        END
        WHEN {{ has("0\\d+(\\.\\d+)?") | sql }} THEN 'code'
        WHEN {{ has(SIGN ~ "\\d{1,15},00?") | sql }} THEN 'comma_zero'
        WHEN {{ has(SIGN ~ "\\d{16,},0+") | sql }} THEN 'huge_comma_zero'
        WHEN {{ has(SIGN ~ LEAD ~ "([.,]\\d{3}){6,}") | sql }} THEN 'word'  -- May be past 64 bits.
        WHEN {{ has(SIGN ~ LEAD ~ ",\\d{3}") | sql }} THEN 'comma_or_group'
        WHEN {{ has(SIGN ~ "(\\d*|" ~ LEAD ~ "((\\.|" ~ SPACE ~ ")\\d{3})+),\\d+" ~ EXPONENT) | sql }} THEN 'comma'
        WHEN {{ has(SIGN ~ LEAD ~ "((,\\d\\d)*(,\\d{3})+)") | sql }} THEN 'comma_groups'
        WHEN {{ has(LEAD ~ "(\\.(1\\d\\d|2[0-5]\\d)){3}") | sql }} THEN 'word'  -- An IP address.
        WHEN {{ has(SIGN ~ LEAD ~ "(\\.\\d{3}){2,}") | sql }} THEN 'point_groups'
        WHEN {{ has("−\\d{1,15}|" ~ SIGN ~ LEAD ~ "(" ~ SPACE ~ "\\d{3}){1,4}") | sql }} THEN 'dressed_integer'
        WHEN {{ has(SIGN ~ "(\\d+|" ~ LEAD ~ "(,\\d\\d)*((,|" ~ SPACE ~ ")\\d{3})+)\\.\\d+" ~ EXPONENT) | sql }} THEN 'dressed_point'
        WHEN regexp_matches(value, '[$€£¥₹%]|^\(.*\)$|-$')
            AND {{ has("[-+−(]?" ~ UNIT ~ "[-−]?" ~ FIGURE ~ UNIT ~ "[-)]?") | sql }} THEN 'amount'  -- $5, 5%, (5), 5-
        ELSE 'word'
    END AS shape
    FROM (
        SELECT number, unnest(range({{ columns | length }})), unnest([{{ columns | join(", ", "key") | sql }}])
        FROM {{ file_cells }}
    ) AS cells(number, column_index, value)
)
SELECT
    column_index,
    shape,
    count(*),
    approx_count_distinct(value),
    {% if date_format %}count(try_strptime(value, {{ date_format }})){% else %}0{% endif %},
    min(number),
    arg_min(value, number)
FROM shaped
GROUP BY column_index, shape

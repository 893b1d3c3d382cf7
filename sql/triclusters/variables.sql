{% from "core/values.sql" import as_text %}
-- A value is scaled to (value - origin) / unit. Constant variables get no place in the tensor.
SELECT
    variable,
    {{ as_text("variable") | sql }} AS member,
    CASE WHEN high > low THEN (row_number() OVER (PARTITION BY high > low ORDER BY variable) - 1)::INTEGER END AS place,
{% if options.scale == "minmax" %}
    low AS origin,
    high - low AS unit,
{% else %}
    0::DOUBLE AS origin,
    1::DOUBLE AS unit,
{% endif %}
    present,
    greatest(-low, high) > 1e150 AS is_huge
FROM (
    SELECT variable, min(value) AS low, max(value) AS high, count(*) AS present
    FROM {{ cells }}
    WHERE NOT held_out
    GROUP BY variable
)

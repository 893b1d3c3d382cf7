{% from "core/values.sql" import number %}
-- For each column read as numbers: its counts, its range, and a sample that does not depend on row order.
SELECT
    column_index,
    count(*) FILTER (NOT held_out) AS rows,
    count(seen) AS filled,
    min(seen) AS least,
    max(seen) AS greatest,
    coalesce(bool_or(isnan(value)), false) AS has_nan,
    max(abs(value)) AS magnitude,
    bool_and(value IN (0, 1) OR isnan(value)) AS zero_or_one,
    list(seen) FILTER (sampled AND seen IS NOT NULL) AS sample
FROM (
    SELECT *, CASE WHEN NOT held_out AND NOT isnan(value) THEN value END AS seen
    FROM (
        SELECT
            sqlmine_held_out,
            -- A multiplicative hash: every step-th row could fall in time with a cycle in the data.
            (sqlmine_position::BIGINT * 2654435761) % 4294967296 * {{ step }} < 4294967296,
            unnest(range({{ columns | length }})),
            unnest([{% for column in columns %}{{ number(column) | sql }}, {% endfor %}])
        FROM {{ rows }}
    ) AS cells(held_out, sampled, column_index, value)
)
GROUP BY column_index

{% from "core/values.sql" import text, means_missing, is_number, may_be_code %}
-- For each column read as text: its counts, whether it really holds numbers, and its commonest values.
WITH counted AS (
    SELECT column_index, value, count(*) FILTER (NOT held_out) AS rows
    FROM (
        SELECT
            sqlmine_held_out,
            unnest(range({{ columns | length }})),
            unnest([{% for column in columns %}{{ text(column) | sql }}, {% endfor %}])
        FROM {{ rows }}
    ) AS cells(held_out, column_index, value)
    GROUP BY column_index, value
), judged AS (
    SELECT *,
        value IS NOT NULL AND rows > 0 AS is_seen,
        {{ is_number("value") | sql }} AS is_number,
        NOT is_number AND NOT {{ means_missing("value") | sql }} AS is_word
    FROM counted
)
SELECT
    column_index,
    sum(rows)::BIGINT,
    coalesce(sum(rows) FILTER (is_seen), 0)::BIGINT,
    count(*) FILTER (is_seen),
    count(*) FILTER (is_seen AND is_number),
    coalesce(sum(rows) FILTER (is_number), 0) > coalesce(sum(rows) FILTER (is_word), 0)
        AND NOT bool_or(regexp_full_match(value, '0\d+|[-+]?\d{16,}(\.0*)?'))
        AND (NOT bool_or({{ may_be_code("value") | sql }}) OR bool_or(is_number AND contains(value, '.'))),
    min(value) FILTER (is_word),
    coalesce(list_sort(min_by(value, (-rows, value), {{ max_categories }}) FILTER (is_seen)), [])
FROM judged
GROUP BY column_index

{% from "core/values.sql" import as_text %}
SELECT (row_number() OVER (ORDER BY value) - 1)::INTEGER AS class_index, {{ as_text("value") | sql }} AS class, count(*) AS size, value
FROM {{ entity_classes }}
WHERE NOT held_out AND value IS NOT NULL
GROUP BY value

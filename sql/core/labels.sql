{% from "core/values.sql" import as_text %}
SELECT position, held_out, {{ as_text("value") | sql }} AS class, coalesce(class_index, -1) AS class_index
FROM {{ entity_classes }} LEFT JOIN (SELECT value, class_index FROM {{ classes }}) USING (value)

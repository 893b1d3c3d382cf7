SELECT position, held_out, value::VARCHAR AS class, coalesce(class_index, -1) AS class_index
FROM {{ entity_classes }} LEFT JOIN (SELECT value, class_index FROM {{ classes }}) USING (value)

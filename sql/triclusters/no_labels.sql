SELECT position, held_out, NULL::VARCHAR AS class, -1 AS class_index FROM {{ entities }}

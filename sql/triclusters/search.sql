SELECT {{ udf }}(list(held_out ORDER BY position), list(class_index ORDER BY position)) FROM {{ labels }}

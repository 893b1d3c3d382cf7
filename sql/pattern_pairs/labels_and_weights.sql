SELECT list(class_index ORDER BY position), (SELECT list(weight ORDER BY class_index) FROM {{ weighted_classes }})
FROM {{ labels }}

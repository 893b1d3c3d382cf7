SELECT {{ udf }}(
    list(position),
    list(class_index),
    (SELECT list(weight ORDER BY class_index) FROM {{ weighted_classes }}),
    {{ rises_with }}
)
FROM {{ labels }}

SELECT {{ udf }}(
    {{ class_list }},
    (SELECT coalesce(list(position), []) FROM {{ entities }} WHERE held_out),
    list(position),
    list(item_index)
)
FROM {{ basket_cells }} JOIN {{ items }} USING (value)

-- The two long lists are in no order: each value comes with its index in the tensor.
SELECT {{ udf }}({{ shape }}, indices, scaled, held_out, outcomes)
FROM (
    SELECT
        list((position::BIGINT * {{ shape[1] }} + variables.place) * {{ shape[2] }} + contexts.place) AS indices,
        list((value - origin) / unit) AS scaled
    FROM {{ cells }}
    JOIN {{ variables }} AS variables USING (variable)
    JOIN {{ contexts }} AS contexts USING (context)
    WHERE variables.place IS NOT NULL
), (
    SELECT list(held_out ORDER BY position) AS held_out, list(class_index ORDER BY position) AS outcomes
    FROM {{ labels }}
)

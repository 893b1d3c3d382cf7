-- In no order: each scaled value comes with its flat index in the tensor.
SELECT
    (position::BIGINT * {{ shape[1] }} + variables.place) * {{ shape[2] }} + contexts.place AS cell,
    (value - origin) / unit AS scaled
FROM {{ cells }}
JOIN {{ variables }} AS variables USING (variable)
JOIN {{ contexts }} AS contexts USING (context)
WHERE variables.place IS NOT NULL

-- The profiles by name and in the source's units, with all that matching needs.
SELECT
    pattern,
    variables.member AS variable,
    contexts.member AS context,
    context_place AS place,
    origin + mean * unit AS mean,
    sd * unit AS sd,
    origin + expected * unit AS expected,
    unit,
    match_limit
FROM {{ profiles }}
JOIN {{ variables }} AS variables ON variables.place = variable_place
JOIN {{ contexts }} AS contexts ON contexts.place = context_place
JOIN (SELECT pattern, match_limit FROM {{ boxes }}) USING (pattern)

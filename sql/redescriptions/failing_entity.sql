-- The first entity on which a query raises an error, found without raising it.
SELECT min_by(entity, position) FROM {{ entities }}
WHERE position IN (
    SELECT sqlmine_position FROM {{ rows }} WHERE try((
{{ query }}
    ) IS NULL) IS NULL
)

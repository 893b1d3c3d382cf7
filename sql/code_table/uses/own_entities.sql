SELECT coalesce(NOT stored.held_out, false) AS mined, coalesce(stored.held_out, false) AS held_out
FROM {{ entities }} AS present LEFT JOIN (FROM sqlmine.entities WHERE run = {{ run }}) AS stored USING (entity)
ORDER BY present.position

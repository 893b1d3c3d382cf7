SELECT * FROM {{ rows }}
WHERE sqlmine_position IN (SELECT position FROM {{ entities }} WHERE entity IN (SELECT unnest({{ options.entities }}::VARCHAR[])))

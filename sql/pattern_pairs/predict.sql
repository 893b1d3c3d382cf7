SELECT position, entity, prediction::VARCHAR AS prediction, probability, level, pattern
FROM ({{ prediction }}) JOIN {{ entities }} ON position = sqlmine_position
ORDER BY position

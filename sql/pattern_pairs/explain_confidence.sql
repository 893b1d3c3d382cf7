SELECT entity, prediction, probability, level, meaning, accuracy AS level_accuracy, tested AS level_tested
FROM {{ predicted }} JOIN sqlmine.pattern_pair_levels USING (level)
WHERE run = {{ run }} AND mode = {{ mode }}
ORDER BY position

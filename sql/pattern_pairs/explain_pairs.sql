SELECT entity, prediction, firing.pattern, class, fires, weight, description
FROM {{ firing }} AS firing
JOIN {{ predicted }} USING (position)
JOIN sqlmine.pattern_pairs AS pairs ON pairs.run = {{ run }} AND pairs.pattern = firing.pattern
ORDER BY position, class <> prediction, fires = 'prime', weight DESC, firing.pattern

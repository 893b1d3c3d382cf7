SELECT level, meaning, tested, round(tested * coalesce(accuracy, 0))::BIGINT AS "right"
FROM sqlmine.pattern_pair_levels
WHERE run = {{ run }} AND mode = 'pairs'
ORDER BY level

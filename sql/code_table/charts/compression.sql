-- One curve a class, the largest first. A long one is thinned evenly, and keeps both ends.
WITH steps AS (
    SELECT *, max(step) OVER (PARTITION BY class) AS last_step FROM sqlmine.code_table_steps WHERE run = {{ run }}
)
SELECT
    steps.class AS label,
    list(step ORDER BY step) AS steps,
    list(steps.total_bits / standard_bits ORDER BY step) AS shares,
    list(format('{:,} patterns, {:,} bits', steps.n_patterns, steps.total_bits::BIGINT) ORDER BY step) AS texts,
    count(*) OVER () AS total
FROM steps JOIN sqlmine.code_table_classes AS classes ON classes.run = steps.run AND classes.class IS NOT DISTINCT FROM steps.class
WHERE step % (1 + last_step // {{ points }}) = 0 OR step = last_step
GROUP BY steps.class, n_entities
ORDER BY n_entities DESC, label
LIMIT {{ most }}

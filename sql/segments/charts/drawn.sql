-- All segments; or if they are too many, the longest that starts in each stretch of time.
SELECT pattern, description, starts_at, ends_at, first_step, first_step + n_steps AS end_step, level, spread, all_steps
FROM (
    SELECT *, sum(n_steps) OVER ()::BIGINT AS all_steps, count(*) OVER () AS total FROM sqlmine.segments WHERE run = {{ run }}
)
QUALIFY total <= {{ most }} OR row_number() OVER (PARTITION BY first_step * {{ most }} // all_steps ORDER BY n_steps DESC, pattern) = 1

-- The lowest and the highest value in each stretch of time. In a numeric series each entity is a step.
WITH stretches AS (
    SELECT (min(position) + max(position) + 1) / 2 AS step, min(value) AS low, max(value) AS high
    FROM (SELECT sqlmine_entity, {{ parameters.value | name }}::DOUBLE FROM {{ located }}) AS listed(entity, value)
    JOIN sqlmine.entities USING (entity)
    WHERE run = {{ run }} AND isfinite(value)
    GROUP BY position::BIGINT * {{ most }} // (SELECT n_entities FROM sqlmine.runs WHERE run = {{ run }})
)
SELECT list(step ORDER BY step) AS steps, list(low ORDER BY step) AS low, list(high ORDER BY step) AS high FROM stretches

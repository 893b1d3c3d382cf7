-- Piecewise aggregate approximation: each observation's own span of contexts is cut into equal segments.
-- A step is `segments` units long and a segment `steps` units, so a value weighs as much as they overlap.
WITH ranked AS (
    SELECT *, dense_rank() OVER (PARTITION BY position ORDER BY {% include "triclusters/context_order.sql" %}) AS step
    FROM {{ readings }}
), spans AS (
    SELECT *, (step - 1) * {{ layout.segments }} AS starts, step * {{ layout.segments }} AS ends
    FROM ranked JOIN (SELECT position, max(step) AS steps FROM ranked GROUP BY position) USING (position)
), pieces AS (
    SELECT *, least(ends, segment * steps) - greatest(starts, (segment - 1) * steps) AS weight
    FROM (SELECT *, unnest(generate_series(starts // steps + 1, (ends - 1) // steps + 1)) AS segment FROM spans)
)
-- Summed in order, so that the last digits depend on neither row order nor threads.
SELECT position, held_out, variable, segment AS context, sum(value * weight ORDER BY step) / sum(weight) AS value
FROM pieces
GROUP BY position, held_out, variable, segment

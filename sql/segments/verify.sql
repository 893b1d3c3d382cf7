{% from "core/values.sql" import as_text %}
WITH stored AS (
    SELECT *,
        sum(support) OVER in_order - support AS first_position,
        sum(n_steps) OVER in_order - n_steps AS steps_before
    FROM sqlmine.segments
    WHERE run = {{ run }}
    WINDOW in_order AS (ORDER BY pattern)
), cells AS (
    SELECT pattern, position, value
    FROM (
{% if parameters.event %}
{% set item, is_list = parameters.event | name, population.source.columns.get(parameters.event, "").endswith("]") %}
        SELECT DISTINCT position, {{ as_text("value") | sql }} AS value FROM ({% include "core/basket_cells.sql" %}) WHERE value IS NOT NULL
{% else %}
{% set options = parameters %}
        FROM ({% include "segments/numbers.sql" %}) WHERE isfinite(value)
{% endif %}
    ) ASOF JOIN (FROM stored WHERE support > 0) ON position >= first_position
)
SELECT 'segments follow one another', count(*) FILTER (first_step <> steps_before) + (sum(support) <> {{ population.count }})::INTEGER
FROM stored
UNION ALL
{% if parameters.event %}
SELECT 'occurrences', count(*) FILTER (occurrences IS DISTINCT FROM found)
FROM (FROM sqlmine.segment_events WHERE run = {{ run }})
FULL JOIN (SELECT pattern, value AS event, count(*) AS found FROM cells GROUP BY ALL) USING (pattern, event)
{% else %}
SELECT 'levels and spreads', count(*) FILTER (
    occurrences IS DISTINCT FROM found OR abs(level - mean) + abs(spread - deviation) > 1e-9 * (abs(mean) + deviation)
)
FROM stored
FULL JOIN (SELECT pattern, count(*) AS found, avg(value) AS mean, stddev_pop(value) AS deviation FROM cells GROUP BY pattern) USING (pattern)
{% endif %}

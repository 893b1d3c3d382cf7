{% from "core/values.sql" import as_text, class_text %}
{% set layout = parameters %}
{% set readings = "readings" | sql %}
WITH readings AS (
{% include "triclusters/readings.sql" %}

), cells AS (
{% if layout.segments %}
{% include "triclusters/segments.sql" %}

{% else %}
    FROM readings
{% endif %}
), members AS (
    FROM sqlmine.tricluster_members WHERE run = {{ run }}
), scores AS (
    SELECT pattern, var_pop((value - expected) / unit) AS score, count(*) AS present
    FROM (SELECT position, {{ as_text("variable") | sql }} AS variable, {{ as_text("context") | sql }} AS context, value FROM cells)
    JOIN sqlmine.tricluster_profiles USING (variable, context)
    JOIN (SELECT pattern, place AS position FROM members WHERE axis = 'observation') USING (pattern, position)
    WHERE run = {{ run }}
    GROUP BY pattern, position
), sizes AS (
    SELECT
        pattern,
        [count(*) FILTER (axis = 'observation'), count(*) FILTER (axis = 'variable'), count(*) FILTER (axis = 'context')] AS shape
    FROM members
    GROUP BY pattern
), recomputed AS (
    FROM (FROM sqlmine.triclusters WHERE run = {{ run }})
    LEFT JOIN sizes USING (pattern)
    LEFT JOIN (SELECT pattern, sum(score * present) / sum(present) AS recomputed_msr FROM scores GROUP BY pattern) USING (pattern)
)
SELECT 'sizes', count(*) FILTER (shape IS DISTINCT FROM [n_observations, n_variables, n_contexts]) FROM recomputed
UNION ALL
SELECT 'msr', count(*) FILTER ((abs(msr - recomputed_msr) <= 1e-9 + 1e-3 * msr) IS NOT TRUE) FROM recomputed
{% if parameters.target is not none %}
UNION ALL
SELECT 'lift', count(*) FILTER ((abs(lift - recomputed_lift) <= 1e-9 * lift) IS NOT TRUE)
FROM (
    SELECT lift, avg(is_own::INTEGER) FILTER (member IS NOT NULL) / avg(is_own::INTEGER) AS recomputed_lift
    FROM (
        SELECT pattern, lift, place, class IS NOT DISTINCT FROM outcome AS is_own
        FROM recomputed, (
            SELECT sqlmine_position, min({{ class_text(parameters.target) | sql }}) FROM {{ rows }} WHERE NOT sqlmine_held_out GROUP BY ALL
        ) AS labels(place, class)
        WHERE outcome IS NOT NULL
    )
    LEFT JOIN (FROM members WHERE axis = 'observation') USING (pattern, place)
    GROUP BY pattern, lift
)
{% endif %}

-- A supported outcome comes before one that is not; then the surer, then the higher-ranked.
WITH matched AS (
    SELECT
        position,
        pattern,
        outcome,
        (confidence * n_observations + 1) / (n_observations + 2) AS probability,
        outcome_supported
    FROM {{ scores }} JOIN sqlmine.triclusters USING (pattern)
    WHERE run = {{ run }} AND matches
)
SELECT entity, outcome AS prediction, probability, NULL AS level, pattern
FROM {{ entities }} LEFT JOIN matched USING (position)
{% if not options.all_matches %}
QUALIFY row_number() OVER (PARTITION BY position ORDER BY outcome_supported DESC, probability DESC, pattern) = 1
{% endif %}
ORDER BY position, pattern

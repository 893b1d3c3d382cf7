-- Of the triclusters that match, the one that is surest of its outcome; then the higher-ranked.
WITH matched AS (
    SELECT
        position,
        pattern,
        outcome,
        (confidence * n_observations + 1) / (n_observations + 2) AS probability
    FROM {{ scores }} JOIN sqlmine.triclusters USING (pattern)
    WHERE run = {{ run }} AND matches
)
SELECT entity, outcome AS prediction, probability, NULL AS level, pattern
FROM {{ entities }} LEFT JOIN matched USING (position)
{% if not options.all_matches %}
QUALIFY row_number() OVER (PARTITION BY position ORDER BY probability DESC, pattern) = 1
{% endif %}
ORDER BY position, pattern

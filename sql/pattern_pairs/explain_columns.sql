WITH shares AS (
    SELECT pattern, class, attribute, weight / count(*) OVER (PARTITION BY pattern) AS votes
    FROM (SELECT DISTINCT run, pattern, attribute FROM sqlmine.conditions WHERE run = {{ run }} AND part = 'support')
    JOIN sqlmine.pattern_pairs USING (run, pattern)
)
SELECT
    entity,
    prediction,
    attribute,
    -- Rounded, so that the order of a parallel sum does not show.
    round(sum(if(class = prediction, votes, 0)), 6) AS votes_for,
    round(sum(if(class = prediction, 0, votes)), 6) AS votes_against,
    round(votes_for - votes_against, 6) AS influence
FROM {{ firing }} AS firing JOIN shares USING (pattern) JOIN {{ predicted }} USING (position)
GROUP BY position, entity, prediction, attribute
ORDER BY position, abs(influence) DESC, attribute

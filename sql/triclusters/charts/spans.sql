-- One row for each unbroken stretch of a tricluster's contexts.
SELECT
    pattern, if(outcome_supported, outcome, NULL) AS outcome,
    min(place) AS place, list(member ORDER BY members.place) AS contexts
FROM (
    SELECT *, place - row_number() OVER (PARTITION BY pattern ORDER BY place) AS stretch
    FROM sqlmine.tricluster_members
    WHERE run = {{ run }} AND axis = 'context' AND pattern <= {{ most }}
) AS members
JOIN sqlmine.triclusters USING (run, pattern)
GROUP BY pattern, outcome_supported, triclusters.outcome, stretch
ORDER BY pattern, min(members.place)

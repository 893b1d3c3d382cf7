SELECT pattern, list(outcome ORDER BY rank) AS outcomes, list(share ORDER BY rank) AS shares, list(overall_share ORDER BY rank) AS overall
FROM (
    SELECT *, row_number() OVER (PARTITION BY pattern ORDER BY share DESC, outcome) AS rank
    FROM sqlmine.tricluster_outcomes
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern)
)
WHERE rank <= {{ most }}
GROUP BY pattern

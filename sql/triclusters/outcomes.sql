SELECT pattern, class_index, class AS outcome, observations, observations / size AS share, overall_share
FROM (
    SELECT pattern, class_index, count(*) AS observations, sum(count(*)) OVER (PARTITION BY pattern) AS size
    FROM {{ sides }} JOIN {{ labels }} ON position = place
    WHERE axis = 0
    GROUP BY pattern, class_index
)
JOIN (
    SELECT class_index, class, count(*) / {{ population.count - population.held_out }} AS overall_share
    FROM {{ labels }}
    WHERE NOT held_out AND class IS NOT NULL
    GROUP BY class_index, class
) USING (class_index)

-- Shares are taken in each split, then averaged. The class '(all)' counts all rows together.
WITH by_split AS (
    SELECT
        split, mode, class_index,
        sum(correct + wrong + unrecognised) AS tested,
        100 * sum(correct) / tested AS correct_percent,
        100 * sum(wrong) / tested AS wrong_percent,
        100 * sum(unrecognised) / tested AS unrecognised_percent
    FROM {{ outcomes }}
    GROUP BY GROUPING SETS ((split, mode, class_index), (split, mode))
    HAVING tested > 0
)
SELECT
    {{ modes }}[by_split.mode + 1] AS mode,
    coalesce(class, '(all)') AS class,
    sum(tested)::BIGINT AS tested,
    round(avg(correct_percent), 6) AS true_percent,
    round(avg(wrong_percent), 6) AS false_percent,
    round(avg(unrecognised_percent), 6) AS unrecognised_percent,
    round(stddev_samp(correct_percent), 6) AS true_sd
FROM by_split LEFT JOIN {{ classes }} AS classes USING (class_index)
GROUP BY by_split.mode, class_index, classes.class
ORDER BY by_split.mode, class_index NULLS LAST

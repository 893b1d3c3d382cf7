SELECT
    entity, score, threshold, score > threshold AS is_anomaly, p_value, one.itemset, other.itemset AS other_itemset,
    if(one.word IS NULL, NULL, expected) AS expected,
    if(one.word IS NULL, NULL, observed::BIGINT) AS observed
FROM {{ scores }} AS scores
JOIN {{ entities }} USING (position)
LEFT JOIN {{ words }} AS one ON one.word = scores."first"
LEFT JOIN {{ words }} AS other ON other.word = scores."second"
ORDER BY position

SELECT one.name AS class, another.name AS other_class, greatest(excess, reverse) AS dissimilarity, excess
FROM {{ excesses }}
JOIN {{ groups }} AS one ON one.group_index = own
JOIN {{ groups }} AS another ON another.group_index = other
WHERE own <> other
ORDER BY own, other

SELECT
    count(place),
    (SELECT count(*) FROM {{ contexts }}),
    sum(present) FILTER (place IS NOT NULL),
    list(member ORDER BY variable) FILTER (place IS NULL),
    min(member) FILTER (is_huge)
FROM {{ variables }}

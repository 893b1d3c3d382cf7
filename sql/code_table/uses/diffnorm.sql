SELECT
    itemset,
    CASE count(*) FILTER (usage > 0) OVER pattern WHEN count(*) OVER pattern THEN 'all' WHEN 1 THEN 'own' ELSE 'some' END AS scope,
    name AS class, usage, support, support / nullif(n_entities, 0) AS share, saved_bits
FROM {{ sharing }} JOIN {{ words }} USING (word) JOIN {{ groups }} USING (group_index)
WINDOW pattern AS (PARTITION BY word)
ORDER BY round(sum(saved_bits) OVER (PARTITION BY word), 6) DESC, word, group_index

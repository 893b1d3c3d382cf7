SELECT *
FROM {{ itemsets }}
JOIN (
    SELECT word, string_agg(item, ', ' ORDER BY item_index) AS itemset, NOT bool_and(is_known) AS is_unseen
    FROM (SELECT word, unnest(items) AS item_index FROM {{ itemsets }}) JOIN {{ alphabet }} USING (item_index)
    GROUP BY word
) USING (word)

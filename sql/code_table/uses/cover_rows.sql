WITH entries AS (
    SELECT word, class, pattern, itemset, bits, is_unseen
    FROM {{ words }} JOIN {{ tables }} USING (table_index) LEFT JOIN {{ entries }} USING (table_index, items)
)
SELECT entity, class, pattern, itemset, bits, is_unseen
FROM {{ covers }} JOIN entries USING (word) JOIN {{ entities }} USING (position)
ORDER BY position, word

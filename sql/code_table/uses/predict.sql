SELECT entity, class AS prediction, share AS probability, NULL::INTEGER AS level, pattern
FROM {{ chosen }}
JOIN {{ tables }} USING (table_index)
JOIN {{ entities }} USING (position)
LEFT JOIN (SELECT word, pattern FROM {{ words }} JOIN {{ entries }} USING (table_index, items) WHERE len(items) > 1) USING (word)
ORDER BY position

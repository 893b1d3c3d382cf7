SELECT entity, class, bits, share AS probability
FROM {{ lengths }} JOIN {{ tables }} USING (table_index) JOIN {{ entities }} USING (position)
ORDER BY position, table_index

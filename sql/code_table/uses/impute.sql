SELECT entity, attribute, value, item, share AS probability
FROM {{ imputed }} JOIN {{ entities }} USING (position)
ORDER BY position, column_index

SELECT entity, variable::VARCHAR, context::VARCHAR
FROM (SELECT position, variable, context FROM {{ readings }} GROUP BY ALL HAVING count(*) > 1 ORDER BY ALL LIMIT 1)
JOIN {{ entities }} USING (position)

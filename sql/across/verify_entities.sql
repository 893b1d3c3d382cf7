SELECT 'entities are the source''s ids', count(*) FILTER (stored.entity IS DISTINCT FROM found.entity)
FROM (FROM sqlmine.entities WHERE run = {{ run }}) AS stored FULL JOIN {{ entities }} AS found USING (position)

SELECT DISTINCT name, kind FROM sqlmine.stored_sources
WHERE run = {{ run }} AND name NOT IN (SELECT name FROM sqlmine.stored_sources WHERE run <> {{ run }})

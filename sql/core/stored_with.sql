-- All that is kept with the runs that keep this source: a stored view needs the tables under it.
SELECT DISTINCT name, kind FROM sqlmine.stored_sources
WHERE run IN (SELECT run FROM sqlmine.stored_sources WHERE name = {{ name }})

SELECT
    n_entities,
    strftime(created_at, '%Y-%m-%d %H:%M UTC'),
    (SELECT list((metric, value) ORDER BY rowid) FROM sqlmine.metrics WHERE run = {{ run }} AND value IS NOT NULL),
    (SELECT list(note ORDER BY rowid) FROM sqlmine.notes WHERE run = {{ run }})
FROM sqlmine.runs
WHERE run = {{ run }}

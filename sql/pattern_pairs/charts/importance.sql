SELECT attribute, importance, count(*) OVER () AS total
FROM sqlmine.pattern_pair_columns
WHERE run = {{ run }}
ORDER BY importance DESC, attribute
LIMIT {{ most }}

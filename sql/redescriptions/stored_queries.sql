SELECT list(predicate ORDER BY view_number) FROM sqlmine.redescription_queries
WHERE run = {{ run }}
GROUP BY pattern
ORDER BY pattern

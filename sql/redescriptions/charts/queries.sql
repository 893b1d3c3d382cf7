SELECT
    pattern, redescriptions.support AS shared, union_size,
    list(view_name ORDER BY view_number) AS views, list(queries.support ORDER BY view_number) AS sizes
FROM sqlmine.redescriptions JOIN sqlmine.redescription_queries AS queries USING (run, pattern)
WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern)
GROUP BY ALL

SELECT
    pattern,
    entries.class AS label,
    list(item ORDER BY item_index)[:{{ most }}] AS items,
    list(support / rest_support ORDER BY item_index)[:{{ most }}] AS given_rest,
    list(item_support / n_entities ORDER BY item_index)[:{{ most }}] AS overall
FROM sqlmine.code_tables AS entries
JOIN sqlmine.code_table_items USING (run, pattern)
JOIN sqlmine.code_table_classes AS classes USING (run)
WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND entries.class IS NOT DISTINCT FROM classes.class
GROUP BY pattern, entries.class

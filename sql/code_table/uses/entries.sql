SELECT table_index, pattern, items, usage, support
FROM (FROM sqlmine.code_tables WHERE run = {{ run }}) AS entries
JOIN (
    SELECT pattern, list_sort(list(item_index)) AS items FROM sqlmine.code_table_items WHERE run = {{ run }} GROUP BY pattern
) USING (pattern)
JOIN {{ tables }} AS tables ON tables.class IS NOT DISTINCT FROM entries.class
ORDER BY pattern

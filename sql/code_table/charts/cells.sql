SELECT rank, pattern, item, usage / n_entities AS share
FROM (
    SELECT *, row_number() OVER (ORDER BY saved_bits DESC, pattern) AS rank
    FROM sqlmine.code_tables
    WHERE run = {{ run }} AND length > 1
) AS entries
JOIN sqlmine.code_table_items USING (run, pattern)
JOIN sqlmine.code_table_classes AS classes USING (run)
WHERE rank <= {{ most }} AND entries.class IS NOT DISTINCT FROM classes.class

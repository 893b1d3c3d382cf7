-- The run's code tables. A class with no items has no entries, and comes last.
SELECT (row_number() OVER (ORDER BY first_pattern NULLS LAST, own.class) - 1)::INTEGER AS table_index, own.class, n_entities
FROM sqlmine.code_table_classes AS own
LEFT JOIN (SELECT class, min(pattern) AS first_pattern FROM sqlmine.code_tables WHERE run = {{ run }} GROUP BY class) AS firsts
    ON firsts.class = own.class
WHERE run = {{ run }}

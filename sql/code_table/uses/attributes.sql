-- The columns of a wide table that have items, each with its items and their predicates.
SELECT
    attribute AS name,
    sql_type,
    read_as,
    list({index: item_index, predicate: predicate} ORDER BY item_index) AS conditions,
    -- Ranges leave no value out, and in a table that is read as baskets, false is no item.
    read_as = 'categorical' OR (read_as = 'boolean' AND {{ parameters.false_items }}) AS is_open,
    read_as = 'boolean' AND NOT {{ parameters.false_items }} AS is_flag,
    ((SELECT count(*) FROM sqlmine.code_table_alphabet WHERE run = {{ run }})
        + row_number() OVER (ORDER BY min(item_index)) - 1)::INTEGER AS unseen_item
FROM sqlmine.code_table_alphabet JOIN sqlmine.run_columns USING (run, attribute)
WHERE run = {{ run }}
GROUP BY attribute, sql_type, read_as
ORDER BY min(item_index)

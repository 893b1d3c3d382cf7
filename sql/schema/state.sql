-- What the current database holds. Asked of the catalogue, since a failed query would end a transaction.
SELECT
    current_database(),
    bool_or(readonly) FILTER (database_name = current_database()),
    min(database_name) FILTER (lower(database_name) IN ('sqlmine', 'sqlmine_sources')),
    -- The first setting under which the stages would mean something else.
    CASE
        WHEN current_setting('default_order') NOT ILIKE 'asc%' THEN 'default_order'
        WHEN current_setting('default_null_order') NOT ILIKE 'nulls_last' THEN 'default_null_order'
        WHEN current_setting('default_collation') <> '' THEN 'default_collation'
        WHEN current_setting('integer_division') THEN 'integer_division'
        WHEN NOT current_setting('ieee_floating_point_ops') THEN 'ieee_floating_point_ops'
    END,
    EXISTS (
        FROM duckdb_tables()
        WHERE database_name = current_database() AND schema_name = 'sqlmine' AND table_name = 'format'
    )
FROM duckdb_databases()

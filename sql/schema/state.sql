-- What the current database holds. Asked of the catalogue, since a failed query would end a transaction.
SELECT
    current_database(),
    (SELECT readonly FROM duckdb_databases() WHERE database_name = current_database()),
    coalesce(list(table_name), [])
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'sqlmine'

SELECT column_name, comment FROM duckdb_columns()
WHERE database_name = current_database() AND schema_name = 'sqlmine' AND table_name = {{ main }}

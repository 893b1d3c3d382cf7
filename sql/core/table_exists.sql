SELECT table_name FROM information_schema.tables
WHERE table_catalog IN ('temp', current_database()) AND table_schema = current_schema() AND lower(table_name) = lower({{ name }})

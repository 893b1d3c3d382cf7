SELECT table_name FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_schema) = 'sqlmine'

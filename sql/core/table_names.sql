SELECT if(table_catalog IN ('temp', current_database()), '', table_catalog || '.')
    || if(table_schema = 'main', '', table_schema || '.') || table_name
FROM information_schema.tables
WHERE table_schema NOT IN ('sqlmine', 'sqlmine_sources') AND NOT starts_with(table_name, 'sqlmine_')
ORDER BY ALL

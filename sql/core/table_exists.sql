-- Whether what has this name is a view, and is TEMP. A TEMP one comes first, as it hides the other.
SELECT table_type = 'VIEW', table_catalog = 'temp' FROM information_schema.tables
WHERE (table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()))
    AND lower(table_name) = lower({{ name }})
ORDER BY table_catalog <> 'temp'

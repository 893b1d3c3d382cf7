-- The table or view that a user's text names, as SQL would choose it, and the shortest way to write it.
WITH candidates AS (
    SELECT table_catalog AS catalog, table_schema AS schema, table_name AS name, table_type = 'VIEW' AS is_view
    FROM information_schema.tables
    WHERE contains(lower(replace({{ name }}, '"', '')), lower(replace(table_name, '"', '')))
), spellings AS (
    SELECT *, catalog IN ('temp', current_database()) AS is_near, unnest([
        CASE WHEN catalog = 'temp' OR (catalog = current_database() AND schema IN (current_schema(), 'main')) THEN name END,
        CASE WHEN catalog = current_database() THEN schema || '.' || name END,
        CASE WHEN schema = 'main' THEN catalog || '.' || name END,
        catalog || '.' || schema || '.' || name
    ]) AS spelling
    FROM candidates
)
SELECT
    CASE
        WHEN catalog = 'temp' OR (is_near AND schema = 'main' AND current_schema() = 'main') THEN [name]
        WHEN is_near THEN [schema, name]
        ELSE [catalog, schema, name]
    END AS parts,
    is_view
FROM spellings
WHERE lower(replace(spelling, '"', '')) = lower(replace({{ name }}, '"', ''))
ORDER BY catalog <> 'temp', spelling <> {{ name }}, schema <> current_schema()
LIMIT 1

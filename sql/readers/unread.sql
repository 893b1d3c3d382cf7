{% from "readers/cells.sql" import is_declared_missing, is_usually_missing, value %}
-- For each column, the cells that hold something and yet become NULL.
SELECT column_index, count(*), min(number), arg_min(cell, number)
FROM (
    SELECT number, unnest(range({{ columns | length }})), unnest([
    {% for column in columns %}
        CASE WHEN ({{ value(column, file_missing) | sql }}) IS NULL THEN {{ column.key | sql }} END,
    {% endfor %}
    ])
    FROM {{ file_cells }}
) AS cells(number, column_index, cell)
WHERE NOT {{ is_declared_missing("cell", file_missing) | sql }} AND NOT {{ is_usually_missing("cell") | sql }}
GROUP BY column_index
ORDER BY column_index

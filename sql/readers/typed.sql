{% from "readers/cells.sql" import value %}
{# The names are given outside, where none can be taken for a column of the grid. #}
FROM (
    SELECT
    {% for column in columns %}
        {{ value(column, file_missing) | sql }},
    {% endfor %}
    FROM {{ file_cells }}
) AS typed({{ columns | map(attribute="name") | map("name") | join(", ") | sql }})

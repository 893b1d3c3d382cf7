{% from "core/casts.sql" import as_given %}
SELECT sqlmine_rows.* EXCLUDE (sqlmine_position, sqlmine_held_out) REPLACE (
{% for column in columns %}
    {% set cell = "sqlmine_rows." ~ (column | name) %}
    coalesce({{ as_given("sqlmine_filled.value_" ~ loop.index0, cell, casts.get(column)) | sql }}, {{ cell | sql }}) AS {{ column | name }},
{% endfor %}
)
FROM {{ rows }} AS sqlmine_rows
LEFT JOIN (
    SELECT position, {% for attribute in attributes %}min(value) FILTER (column_index = {{ loop.index0 }}) AS value_{{ loop.index0 }}, {% endfor %}

    FROM {{ imputed }}
    GROUP BY position
) AS sqlmine_filled ON sqlmine_filled.position = sqlmine_position
ORDER BY sqlmine_position

-- The source with its gaps filled, in the types that the run's predicates compare.
SELECT sqlmine_rows.* EXCLUDE (sqlmine_position, sqlmine_held_out) REPLACE (
{% for attribute in attributes %}
    {% set column = attribute.name | name %}
    coalesce(cast_to_type(sqlmine_filled.value_{{ loop.index0 }}, sqlmine_rows.{{ column }}), sqlmine_rows.{{ column }}) AS {{ column }},
{% endfor %}
)
FROM {{ rows }} AS sqlmine_rows
LEFT JOIN (
    SELECT position, {% for attribute in attributes %}min(value) FILTER (column_index = {{ loop.index0 }}) AS value_{{ loop.index0 }}, {% endfor %}

    FROM {{ imputed }}
    GROUP BY position
) AS sqlmine_filled ON sqlmine_filled.position = sqlmine_position
ORDER BY sqlmine_position

{% if key %}
SELECT entities.position AS sqlmine_position, entities.held_out AS sqlmine_held_out, sqlmine_source.*
FROM {{ source }} AS sqlmine_source JOIN {{ entities }} AS entities ON entities.key = sqlmine_source.{{ key }}
{% elif share %}
SELECT entities.held_out AS sqlmine_held_out, sqlmine_source.*
FROM (SELECT (row_number() OVER () - 1)::INTEGER AS sqlmine_position, * FROM {{ source }}) AS sqlmine_source
JOIN {{ entities }} AS entities ON entities.position = sqlmine_source.sqlmine_position
{% else %}
SELECT (row_number() OVER () - 1)::INTEGER AS sqlmine_position, false AS sqlmine_held_out, * FROM {{ source }}
{% endif %}

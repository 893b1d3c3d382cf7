{# For verify: the distinct ones of a run's matrix, as position and item. #}
{% if parameters.item is none %}
{% set columns = parameters.columns %}
SELECT DISTINCT position, value AS item FROM ({% include "core/true_cells.sql" %})
{% else %}
SELECT DISTINCT position, item
FROM (
    SELECT sqlmine_position AS position, unnest(
        {% set item = parameters.item | name %}
        if(typeof({{ item }}) LIKE '%]', TRY_CAST({{ item }} AS VARCHAR[]), [{{ item }}::VARCHAR])
    ) AS item
    FROM {{ rows }}
)
WHERE item IS NOT NULL
{% endif %}

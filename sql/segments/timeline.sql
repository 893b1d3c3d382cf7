-- The step of each entity.
{% if grid %}
SELECT position, entity, ((tick - {{ grid.origin }}) // {{ grid.spacing }})::INTEGER AS step FROM {{ ticks }}
{% else %}
SELECT position, entity, position AS step FROM {{ entities }}
{% endif %}

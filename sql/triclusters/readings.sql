-- One row a cell that has a finite value, from a long or a wide table.
SELECT position, held_out, variable, context, value
FROM (
{% if layout.columns %}
    SELECT
        sqlmine_position,
        sqlmine_held_out,
        unnest({{ layout.columns }}),
        {{ layout.context | name }},
        unnest([{% for column in layout.columns %}{{ column | name }}::DOUBLE, {% endfor %}])
{% else %}
    SELECT
        sqlmine_position,
        sqlmine_held_out,
        {{ layout.variable | name }},
        {{ layout.context | name }},
        {{ layout.value | name }}::DOUBLE
{% endif %}
    FROM {{ rows }}
) AS listed(position, held_out, variable, context, value)
WHERE variable IS NOT NULL AND context IS NOT NULL AND isfinite(value)

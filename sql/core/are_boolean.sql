SELECT [
{% for column in columns %}
    coalesce(bool_and({{ column.name | name }}::DOUBLE IN (0, 1, 'NaN'::DOUBLE)), true),
{% endfor %}
]
FROM {{ source }}

-- For each column, whether it has a collation under which different texts are equal. Kernels compare bytes.
SELECT [
{% for column in columns %}
    {% if column.sql_type == "VARCHAR" %}coalesce(nullif({{ column.name | name }}, {{ column.name | name }}), 'a') IN ('A', 'á'){% else %}false{% endif %},
{% endfor %}
]
FROM {{ source }}
LIMIT 1

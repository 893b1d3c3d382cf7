{% from "core/values.sql" import number, text %}
SELECT
    sqlmine_position,
    sqlmine_held_out,
{% for column in columns %}
    {{ (number(column) if column.by_value else text(column)) | sql }},
{% endfor %}
FROM {{ rows }}

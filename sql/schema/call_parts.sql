{# The pieces of a call's macro, shared by the stored one and the one that a shell forwards to its server. #}

{% macro header(name, parameters) %}
CREATE OR REPLACE MACRO sqlmine.{{ name | name }}(
{% for parameter, is_positional in parameters %}
    {% if not loop.first %}, {% endif %}{{ parameter | name }}{% if not is_positional %} := NULL{% endif +%}
{% endfor %}
) AS TABLE
{% endmacro %}

{% macro arguments(parameters) -%}
to_json({ {% for parameter, _ in parameters %}{{ parameter }}: {{ parameter | name }}, {% endfor %} })::VARCHAR
{%- endmacro %}

{# The UDF runs once, and hands back an error as a value so that it stays one line. #}
{% macro body(udf, arguments) -%}
WITH called AS MATERIALIZED (
    SELECT {{ udf | name }}(
        if(sqlmine_begin(), current_database(), NULL), current_schema(), {{ arguments | sql }},
        (SELECT list(table_name) FROM information_schema.tables WHERE table_catalog = 'temp')
    ) AS sqlmine_reply
)
SELECT unnest(
    CASE WHEN sqlmine_reply.failure IS NULL THEN sqlmine_reply.result ELSE error(sqlmine_reply.failure) END,
    max_depth := 2
)
FROM called
{%- endmacro %}

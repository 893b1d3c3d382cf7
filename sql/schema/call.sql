{# The macro behind a call. Its UDF runs once, and hands back an error as a value so that it stays one line. #}
CREATE OR REPLACE MACRO sqlmine.{{ name | name }}(
{% for parameter, is_positional in parameters %}
    {% if not loop.first %}, {% endif %}{{ parameter | name }}{% if not is_positional %} := NULL{% endif +%}
{% endfor %}
) AS TABLE
WITH called AS MATERIALIZED (
    SELECT {{ udf | name }}(current_database(), current_schema(), to_json({
    {% for parameter, _ in parameters %}
        {{ parameter }}: {{ parameter | name }},
    {% endfor %}
    })::VARCHAR) AS sqlmine_reply
)
SELECT unnest(
    CASE WHEN sqlmine_reply.failure IS NULL THEN sqlmine_reply.result ELSE error(sqlmine_reply.failure) END,
    max_depth := 2
)
FROM called;

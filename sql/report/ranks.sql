-- Each sampled value's percentile in its column, and the conditions that it meets. Ties are spread out.
{% for attribute, predicates in tests.items() %}
SELECT
    {{ attribute }} AS attribute,
    sqlmine_position AS position,
    round(1 + 99 * percent_rank() OVER (ORDER BY {{ attribute | name }} NULLS FIRST, hash(sqlmine_position || {{ attribute }})))::INTEGER AS rank,
    [{% for predicate in predicates %}({{ predicate | sql }}) IS TRUE, {% endfor %}] AS holds
FROM {{ sample }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}

SELECT
    *
{% for pattern, predicate in predicates %}
    , CASE WHEN {{ predicate | sql }} THEN 1 ELSE 0 END AS {{ ("pattern_" ~ pattern) | name }}
{% endfor %}
FROM {{ table }}

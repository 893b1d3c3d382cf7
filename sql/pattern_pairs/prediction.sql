{% include "pattern_pairs/decision.sql" %}

{% set likeliest = voters | max(attribute="prior") if unrecognised == "likeliest" else none %}
SELECT
{% for column in kept %}
    {{ column | name }},
{% endfor %}
    CASE sqlmine_winner
{% for class in voters %}
        WHEN {{ loop.index0 }} THEN {{ class.name }}
{% endfor %}
        ELSE {{ likeliest and likeliest.name }}
    END AS prediction,
    CASE
        WHEN sqlmine_winner >= 0 THEN 1 / (0{% for class in voters %} + sqlmine_odds_{{ loop.index0 }}{% endfor %})
        ELSE {{ likeliest and likeliest.prior }}
    END AS probability,
    sqlmine_level AS level,
    CASE sqlmine_winner
{% for class in voters %}
        WHEN {{ loop.index0 }} THEN coalesce(nullif(sqlmine_spanned_{{ loop.index0 }}, 0), sqlmine_prime_{{ loop.index0 }})
{% endfor %}
    END AS pattern
FROM sqlmine_decided

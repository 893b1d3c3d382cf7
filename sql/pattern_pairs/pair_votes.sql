{% macro by_class(prefix) %}
[{% for class in voters %}{{ prefix | sql }}_{{ loop.index0 }}, {% endfor %}]
{%- endmacro %}
{% include "pattern_pairs/decision.sql" %}
, listed AS (
    SELECT
        sqlmine_position,
        unnest(range({{ voters | length }})) AS class_index,
        unnest({{ by_class("sqlmine_votes") | sql }}) AS points,
        unnest({{ by_class("sqlmine_spanned") | sql }}) AS spanned_pair,
        unnest({{ by_class("sqlmine_odds") | sql }}) / list_sum({{ by_class("sqlmine_odds") | sql }}) AS probability
    FROM sqlmine_decided
)
SELECT
    entity,
    {{ voters | map(attribute="name") | list }}[class_index + 1] AS class,
    points / 1000 AS votes,
    CASE WHEN spanned_pair > 0 THEN 'spanned' WHEN points > 0 THEN 'prime' END AS fires,
    probability
FROM listed JOIN {{ entities }} ON position = sqlmine_position
ORDER BY position, class_index

{# The paper's Table 5 as a chain of CTEs that ends in `sqlmine_decided`; udfs/pattern_pairs/decision.py is its twin.
   It keeps to SQL that every database has. Votes are whole points, so all of them see the same ties.
   In the names, the number is the class's index. #}
{% set classes = range(voters | length) %}
{% set voting = "spanned" if mode == "spanned" else "prime" %}
{% macro weightiest(pairs, kind) %}
{% if pairs %}
CASE
{% for pair in pairs %}
            WHEN {{ pair[kind] | sql }} THEN {{ pair.pattern }}
{% endfor %}
            ELSE 0
        END
{%- else %}0{% endif %}
{% endmacro %}
{% macro count_classes(prefix) %}
{% for class in classes %}{% if not loop.first %} + {% endif %}CASE WHEN {{ prefix | sql }}_{{ class }} > 0 THEN 1 ELSE 0 END{% endfor %}
{% endmacro %}
WITH sqlmine_tallied AS MATERIALIZED (
    SELECT
{% for column in kept %}
        {{ column | name }},
{% endfor %}
{% for class in classes %}
        {% set pairs = voters[class].pairs %}
        0
        {# Short sums, because parsers limit the depth of an expression. #}
        {% for some in pairs | batch(100) %}
        + (0
            {% for pair in some %}
            + CASE WHEN {{ pair[voting] | sql }} THEN {{ pair.points }} ELSE 0 END
            {% endfor %}
        )
        {% endfor %}
        AS sqlmine_votes_{{ class }},
        {{ weightiest(pairs if mode != "spanned" else [], "prime") | sql }} AS sqlmine_prime_{{ class }},
        {{ weightiest(pairs if mode != "prime" else [], "spanned") | sql }} AS sqlmine_spanned_{{ class }}{{ "," | sql if not loop.last else "" | sql }}
{% endfor %}
    FROM {{ rows }} AS sqlmine_rows
), sqlmine_counted AS (
    SELECT *,
        {{ count_classes("sqlmine_votes") | sql }} AS sqlmine_prime_classes,
        {{ count_classes("sqlmine_spanned") | sql }} AS sqlmine_spanned_classes
    FROM sqlmine_tallied
), sqlmine_contested AS MATERIALIZED (
    -- Where a spanned pattern fires, classes that have none drop out.
    SELECT *
{% for class in classes %}
        , CASE WHEN sqlmine_spanned_{{ class }} > 0 OR sqlmine_spanned_classes = 0 THEN sqlmine_votes_{{ class }} ELSE 0 END AS sqlmine_standing_{{ class }}
{% endfor %}
    FROM sqlmine_counted
), sqlmine_topped AS MATERIALIZED (
    SELECT *, greatest(0{% for class in classes %}, sqlmine_standing_{{ class }}{% endfor %}) AS sqlmine_top
    FROM sqlmine_contested
), sqlmine_won AS (
    SELECT *,
        CASE sqlmine_top
            WHEN 0 THEN -1
{% for class in classes %}
            WHEN sqlmine_standing_{{ class }} THEN {{ class }}
{% endfor %}
        END AS sqlmine_winner,
        CASE
            WHEN sqlmine_prime_classes = 0 THEN 6
            WHEN sqlmine_prime_classes = 1 THEN 2 - sqlmine_spanned_classes
            WHEN sqlmine_spanned_classes = 1 THEN 3
            WHEN sqlmine_spanned_classes > 1 THEN 4
            ELSE 5
        END AS sqlmine_level
    FROM sqlmine_topped
), sqlmine_decided AS (
    -- A class that was overruled in spite of its votes counts as one point behind the winner.
    SELECT *
{% for class in classes %}
        , CASE sqlmine_winner
            WHEN -1 THEN {{ voters[class].prior }}
            WHEN {{ class }} THEN 1
            ELSE exp(greatest(-700, {{ scale }} * least(sqlmine_votes_{{ class }} - sqlmine_top, -1)))
        END AS sqlmine_odds_{{ class }}
{% endfor %}
    FROM sqlmine_won
)

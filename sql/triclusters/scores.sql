{% from "core/values.sql" import as_text %}
-- The matching rule. An observation's score is its mean squared residual about a tricluster's pattern,
-- after a shift of its own. It reads no outcome.
{% macro spelling(context) %}regexp_replace({{ as_text(context) | sql }}, '(\.0+| 00:00:00)$', ''){% endmacro %}
WITH given AS NOT MATERIALIZED (
    SELECT * FROM {{ cells }} {% if only_held_out %}WHERE held_out{% endif %}

), wanted AS (
    -- A context is the same whether it comes as 3 or 3.0, as a date or as its midnight.
    SELECT pattern, variable AS member, known.context, expected, unit
    FROM {{ model }} AS model
    JOIN (SELECT DISTINCT context FROM given) AS known
        ON {{ spelling("known.context") | sql }} = {{ spelling("model.context") | sql }}
), scored AS (
    SELECT position, pattern, var_pop((value - expected) / unit) AS score, count(*) AS present
    FROM given JOIN wanted ON wanted.context = given.context AND member = {{ as_text("variable") | sql }}
    GROUP BY position, pattern
)
SELECT position, pattern, score, present / size AS coverage, score <= match_limit AND 2 * present >= size AS matches
FROM scored
JOIN (SELECT pattern, match_limit, count(*) AS size FROM {{ model }} GROUP BY ALL) USING (pattern)

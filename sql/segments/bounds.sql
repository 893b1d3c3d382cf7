{% from "core/values.sql" import as_text %}
-- Each segment's first and last time, as text, and the predicate between them.
{% macro time_of(step, entity) %}
{% if not grid %}
    {{ entity | sql }}
{% elif order_style == "integer" %}
    ({{ grid.origin }} + {{ step | sql }}::HUGEINT * {{ grid.spacing }})::VARCHAR
{% elif order_style == "date" %}
    (DATE '1970-01-01' + ({{ grid.origin }} + {{ step | sql }} * {{ grid.spacing }})::INTEGER)::VARCHAR
{% else %}
    {% set time %}(SELECT min(key) FROM {{ entities }}) + to_microseconds({{ step | sql }}::BIGINT * {{ grid.spacing }}){% endset %}
    coalesce({{ entity | sql }}, {{ as_text(time) | sql }})
{% endif %}
{% endmacro %}
{% macro literal_of(time) %}
{% if order_style == "integer" %}
    {{ time | sql }}
{% else %}
    '''' || replace({{ time | sql }}, '''', '''''') || '''::' || {{ order_type }}
{% endif %}
{% endmacro %}
WITH timed AS (
    SELECT
        pieces.*,
        {{ time_of("first_step", "opening.entity") | sql }} AS starts_at,
        {{ time_of("last_step", "closing.entity") | sql }} AS ends_at
    FROM {{ pieces }} AS pieces
    LEFT JOIN {{ timeline }} AS opening ON opening.step = first_step
    LEFT JOIN {{ timeline }} AS closing ON closing.step = last_step
), sizes AS (
    SELECT pattern, count(*) AS support FROM {{ placed }} GROUP BY pattern
)
SELECT
    timed.*,
    last_step - first_step + 1 AS n_steps,
    coalesce(support, 0) AS support,
{% if options.order_by %}
    {{ (options.order_by | name) ~ " BETWEEN " }} || {{ literal_of("starts_at") | sql }} || ' AND ' || {{ literal_of("ends_at") | sql }} AS predicate
{% else %}
    NULL::VARCHAR AS predicate
{% endif %}
FROM timed LEFT JOIN sizes USING (pattern)

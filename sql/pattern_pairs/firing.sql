-- One row for each pair that fires on each row, with the narrower of its patterns that does.
SELECT position, pair.pattern, pair.fires
FROM (
    SELECT sqlmine_position AS position, unnest([
        {pattern: 0, fires: NULL::VARCHAR},
{% for class in voters %}
    {% for pair in class.pairs %}
        {pattern: {{ pair.pattern }}, fires: CASE
        {% for kind in ("spanned", "prime") if mode in ("pairs", kind) %}
            WHEN {{ pair[kind] | sql }} THEN {{ kind }}
        {% endfor %}
        END},
    {% endfor %}
{% endfor %}
    ]) AS pair
    FROM {{ rows }}
)
WHERE pair.fires IS NOT NULL

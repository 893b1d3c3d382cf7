-- The range that each row is in, and its value, for every column that the run tests.
SELECT
    sqlmine_position AS position,
    (row_number() OVER (ORDER BY sqlmine_position) - 1)::INTEGER AS row_index,
    [
{% for attribute, ranges in columns %}
        CASE
    {% for range in ranges[:-1] %}
            WHEN {{ range.predicate | sql }} THEN {{ range["index"] }}
    {% endfor %}
            ELSE {{ ranges[-1]["index"] }}
        END,
{% endfor %}
    ] AS ranges,
    MAP { {% for attribute, _ in columns %}{{ attribute }}: {{ attribute | name }}::VARCHAR, {% endfor %} } AS cells
FROM {{ rows }}

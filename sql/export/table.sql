{# A spreadsheet runs text that starts like a formula, so in a CSV file such text gets a leading apostrophe. #}
SELECT
{% for column, type in columns.items() if type != "BIT" %}
    {% if type == "VARCHAR" and guard_formulas %}
    CASE WHEN regexp_matches({{ column | name }}, '^(\s*[-=+@]|[\t\r])') AND NOT regexp_full_match({{ column | name }}, '-[\d.]+')
        THEN '''' || {{ column | name }} ELSE {{ column | name }} END AS {{ column | name }},
    {% else %}
    {{ column | name }},
    {% endif %}
{% endfor %}
FROM sqlmine.{{ table | name }}
WHERE run IN (SELECT unnest({{ runs }}::VARCHAR[]))

{% set id = parts[0].key | name %}
SELECT *
{% for part in parts %}
{{ ("FROM" if loop.first else "FULL JOIN") | sql }} (
    SELECT {{ part.key | name }}{% if as_text %}::VARCHAR{% endif %} AS {{ id }}
        {%- for column in part.columns %}, {{ column | name }}{% endfor +%}
    FROM {{ part.source.name }}
) AS view_{{ loop.index }}{% if not loop.first %} USING ({{ id }}){% endif +%}
{% endfor %}

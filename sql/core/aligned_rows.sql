-- The rows with each column in a type that the run's predicates compare as they did when it was mined.
SELECT * {% if casts %}REPLACE (
{% for column, type in casts.items() %}
    {% if type in ("DOUBLE", "FLOAT") %}
    nullif(TRY_CAST({{ column | name }} AS {{ type | sql }}), 'nan'::{{ type | sql }}) AS {{ column | name }},
    {% else %}
    TRY_CAST({{ column | name }} AS {{ type | sql }}) AS {{ column | name }},
    {% endif %}
{% endfor %}
){% endif %} FROM {{ rows }}

{% from "core/casts.sql" import aligned %}
-- The rows with each column in a type that the run's predicates compare as they did when it was mined.
SELECT * {% if casts %}REPLACE (
{% for column, cast in casts.items() %}
    {% if cast.spellings %}
    (SELECT sqlmine_label FROM {{ cast.spellings }} WHERE sqlmine_number = {{ column | name }}::VARCHAR)
    {% else %}
    {{ aligned(column | name, cast) | sql }}
    {% endif %}
        AS {{ column | name }},
{% endfor %}
){% endif %} FROM {{ given_rows }}

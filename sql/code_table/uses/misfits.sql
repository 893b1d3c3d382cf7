{% from "core/casts.sql" import aligned, as_given %}
{% set stored = as_given("value", "cell", cast) %}
-- A filled-in value that the column's own type would change, and whether a double would change one that is there.
SELECT min(value), (
    SELECT bool_or(TRY_CAST(TRY_CAST(cell AS DOUBLE) AS {{ cast.given | sql }}) <> cell)
    FROM (SELECT {{ column | name }} FROM {{ source }}) AS listed(cell)
    WHERE {{ cast.wanted == "DOUBLE" }}
)
FROM (SELECT value, NULL::{{ cast.given | sql }} AS cell FROM {{ imputed }} WHERE column_index = {{ index }})
{% if cast.spellings or cast.given == "FLOAT" %}
{% set number = ("FLOAT" if cast.given == "FLOAT" else "DOUBLE") | sql %}
WHERE ({{ stored | sql }}::{{ number }} = TRY_CAST(value AS {{ number }})) IS NOT TRUE
{% else %}
WHERE ({{ aligned(stored, cast) | sql }} = TRY_CAST(value AS {{ cast.wanted | sql }})) IS NOT TRUE
{% endif %}

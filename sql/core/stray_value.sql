{% from "core/values.sql" import means_missing %}
SELECT min(text)
FROM (SELECT {{ column | name }}::VARCHAR, TRY_CAST({{ column | name }} AS {{ type }}) FROM {{ source }}) AS listed(text, value)
WHERE NOT {{ means_missing("text") | sql }}
    AND (value IS NULL{% if is_whole %} OR TRY_CAST(text AS DOUBLE) <> value::DOUBLE{% endif %})

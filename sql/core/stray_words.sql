{% from "core/values.sql" import means_missing %}
SELECT min(value) FROM (SELECT {{ column | name }} FROM {{ source }}) AS listed(value)
WHERE TRY_CAST(value AS {{ type }}) IS NULL AND NOT {{ means_missing("value") | sql }}

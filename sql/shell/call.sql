{% from "schema/call_parts.sql" import header, arguments, body %}
{% set before, after = body(udf, "$ARGUMENTS").split("$ARGUMENTS") %}
{{ header(name, parameters) | sql }}
SELECT sqlmine_reply.*
FROM sqlmine.remote({{ before }} || '''' || replace({{ arguments(parameters) | sql }}, '''', '''''') || '''' || {{ after }}) AS sqlmine_reply
{# The shell sees a new table only once it has forgotten the old list. No other call may have it forget,
   as that frees the entry that a CREATE TABLE AS or an INSERT around the call is writing to. #}
{% if ("name", true) in parameters %}
WHERE (SELECT count(*) FROM quack_clear_cache()) >= 0
{% endif %}
;

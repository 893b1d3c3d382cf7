{% from "schema/call_parts.sql" import header, arguments, body %}
{% set before, after = body(udf, "$ARGUMENTS").split("$ARGUMENTS") %}
{{ header(name, parameters) | sql }}
SELECT sqlmine_reply.*
FROM sqlmine.remote({{ before }} || '''' || replace({{ arguments(parameters) | sql }}, '''', '''''') || '''' || {{ after }}) AS sqlmine_reply
-- The call may have made a table, which the shell only sees once it has forgotten the old list.
WHERE (SELECT count(*) FROM quack_clear_cache()) >= 0;

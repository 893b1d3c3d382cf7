{% from "schema/call_parts.sql" import header, arguments, body %}
{{ header(name, parameters) | sql }}{{ body(udf, arguments(parameters)) | sql }};

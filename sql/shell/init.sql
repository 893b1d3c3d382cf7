{# What the stock shell runs at its start. #}
.mode trash
LOAD httpfs;
LOAD quack;
CREATE TEMPORARY SECRET (TYPE quack, TOKEN {{ token }}, SCOPE {{ address }});
ATTACH {{ address }} AS remote;
{% if can_connect %}
CONNECT remote;
{% else %}
{# DuckDB 1.5 can neither call an attached database's macros nor read its other schemas, so they are mirrored. #}
CREATE SCHEMA sqlmine;
CREATE SCHEMA sqlmine_sources;
CREATE MACRO sqlmine.remote(sqlmine_query) AS TABLE FROM quack_query({{ address }}, sqlmine_query);
{% for schema, table in tables %}
CREATE VIEW {{ schema | name }}.{{ table | name }} AS FROM sqlmine.remote('FROM ' || {{ schema ~ "." ~ (table | name) }});
{% endfor %}
{{ definitions }}
SET search_path = 'remote.main,memory.sqlmine,memory.sqlmine_sources';
{% endif %}
.mode duckbox
.prompt "sqlmine> " "    ...> "
{% if startup_file %}
.read {{ startup_file }}
{% endif %}

CREATE SCHEMA IF NOT EXISTS sqlmine;
CREATE TABLE sqlmine.{{ table | name }} AS FROM {{ exported }};
{% include "schema/comments.sql" %}

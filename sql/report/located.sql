{% from "core/values.sql" import as_text %}
-- The source's rows, each with its entity.
SELECT {% if id %}{{ as_text(id | name) | sql }}{% else %}(row_number() OVER ())::VARCHAR{% endif %} AS sqlmine_entity, * FROM {{ source }}

{% from "core/values.sql" import as_text %}
-- The source without the entities that were added after the run.
FROM {{ table }}
{% if id %}
WHERE {{ id | name }} IS NULL OR {{ as_text(id | name) | sql }} IN (SELECT entity FROM sqlmine.entities WHERE run = {{ run }})
{% else %}
LIMIT (SELECT n_entities FROM sqlmine.runs WHERE run = {{ run }})
{% endif %}

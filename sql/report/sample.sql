SELECT sqlmine_position{% for column in columns %}, {{ column | name }}{% endfor %}

FROM {{ located }} JOIN (
    SELECT entity, position FROM sqlmine.entities WHERE run = {{ run }} ORDER BY hash(position) LIMIT {{ most }}
) AS chosen(sqlmine_entity, sqlmine_position) USING (sqlmine_entity)

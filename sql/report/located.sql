-- The source's rows, each with its entity.
SELECT {% if id %}{{ id | name }}{% else %}(row_number() OVER ()){% endif %}::VARCHAR AS sqlmine_entity, * FROM {{ source }}

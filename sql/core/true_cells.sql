-- A wide Boolean table as basket cells: the name of each column that is true. NULL is false.
SELECT sqlmine_position AS position, sqlmine_held_out AS held_out, unnest(list_where(
    {{ columns }},
    [{% for column in columns %}coalesce({{ column | name }}::DOUBLE = 1, false), {% endfor %}]
)) AS value
FROM {{ rows }}

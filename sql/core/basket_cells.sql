-- One row for each item of each entity, from long input or a list column. A cell may repeat.
SELECT sqlmine_position AS position, sqlmine_held_out AS held_out, {% if is_list %}unnest({{ item }}){% else %}{{ item }}{% endif %} AS value
FROM {{ rows }}

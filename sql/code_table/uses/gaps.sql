{% from "code_table/uses/item_of.sql" import is_missing %}
SELECT sqlmine_position, unnest(list_where(
    range({{ attributes | length }})::INTEGER[], [{% for attribute in attributes %}{{ is_missing(attribute) | sql }}, {% endfor %}]
))
FROM {{ rows }}

{% from "code_table/uses/item_of.sql" import item_of %}
{% if attributes is none %}
SELECT position, item_index FROM {{ basket_cells }} JOIN {{ basket_values }} USING (value) JOIN {{ alphabet }} USING (item)
{% else %}
FROM (
    SELECT sqlmine_position, unnest([{% for attribute in attributes %}{{ item_of(attribute) | sql }}, {% endfor %}]::INTEGER[])
    FROM {{ rows }}
) AS cells(position, item_index)
WHERE item_index IS NOT NULL
{% endif %}

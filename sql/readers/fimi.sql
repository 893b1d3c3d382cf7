{% if delimiter %}
SELECT id, [trim(item) FOR item IN string_split(line, {{ delimiter }}) IF trim(item) <> ''] AS items
{% else %}
SELECT id, [item FOR item IN string_split(replace(line, chr(9), ' '), ' ') IF item <> ''] AS items
{% endif %}
FROM {{ lines }}

{% from "core/values.sql" import as_text %}
-- Each value among the baskets, as an item.
SELECT value, {% if spellings %}sqlmine_label{% else %}{{ as_text("value") | sql }}{% endif %} AS item
FROM (SELECT DISTINCT value FROM {{ basket_cells }} WHERE value IS NOT NULL)
{% if spellings %}
JOIN {{ spellings }} ON sqlmine_number = value::VARCHAR
{% endif %}

-- The run's items and, for each column of a wide table, one more that stands for any other value.
SELECT item_index, item, attribute, true AS is_known FROM sqlmine.code_table_alphabet WHERE run = {{ run }}
{% if attributes %}
UNION ALL
SELECT unseen_item, name || ' has a new value', name, false
FROM (
    SELECT unnest({{ attributes | map(attribute="unseen_item") | list }}), unnest({{ attributes | map(attribute="name") | list }})
) AS listed(unseen_item, name)
{% endif %}

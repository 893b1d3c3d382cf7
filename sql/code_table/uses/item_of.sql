{# The item that a wide table's row has in one column. NULL if it has none. #}
{% macro item_of(attribute) -%}
CASE
{% for condition in attribute.conditions %}
    WHEN {{ condition.predicate | sql }} THEN {{ condition["index"] }}
{% endfor %}
{% if attribute.is_open %}
    WHEN {{ attribute.name | name }} IS NOT NULL THEN {{ attribute.unseen_item }}
{% endif %}
END
{%- endmacro %}

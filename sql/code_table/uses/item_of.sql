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

{# Whether a row has no value in the column. Text that is no number is missing from a column of numbers. #}
{% macro is_missing(attribute) -%}
{% if attribute.is_open or attribute.is_flag %}
({{ attribute.name | name }} IS NULL)
{%- else %}
({{ item_of(attribute) | sql }} IS NULL)
{%- endif %}
{%- endmacro %}

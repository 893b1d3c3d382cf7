{# What follows the first `shown` of `total` names. #}
{% macro and_more(total, shown) %}
if({{ total | sql }} > {{ shown }}, format(' and {:,} more', {{ total | sql }} - {{ shown }}), '')
{%- endmacro %}

{# The first few of a group of names, in the given order, and how many more there are. #}
{% macro first_names(name, order, shown=5) %}
array_to_string(list({{ name | sql }} ORDER BY {{ order | sql }})[:{{ shown }}], ', ') || {{ and_more("count(*)", shown) | sql }}
{%- endmacro %}

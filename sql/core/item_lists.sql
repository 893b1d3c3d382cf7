{# The first few of a group of names, in the given order, and how many more there are. #}
{% macro first_names(name, order, shown=5) %}
array_to_string(list({{ name | sql }} ORDER BY {{ order | sql }})[:{{ shown }}], ', ')
    || if(count(*) > {{ shown }}, format(' and {:,} more', count(*) - {{ shown }}), '')
{%- endmacro %}

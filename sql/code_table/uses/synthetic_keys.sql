{# The columns that synthetic rows have besides their items: a number for an id, and the class. #}
{% if id_column %}
    drawn.position + 1 AS {{ id_column | name }},
{% endif %}
{% if parameters.target %}
    {% set target = population.source.find(parameters.target) %}
    tables.class::{{ population.source.columns[target] | sql }} AS {{ target | name }},
{% endif %}

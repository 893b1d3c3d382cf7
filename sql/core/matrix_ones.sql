{% from "core/values.sql" import as_text %}
{# For verify: the distinct ones of a run's matrix, as position and item. #}
{% if parameters.item is none %}
{% set columns = parameters.columns %}
SELECT DISTINCT position, value AS item FROM ({% include "core/true_cells.sql" %})
{% else %}
{% set item, is_list = parameters.item | name, population.source.columns.get(parameters.item, "").endswith("]") %}
SELECT DISTINCT position, {{ as_text("value") | sql }} AS item FROM ({% include "core/basket_cells.sql" %}) WHERE value IS NOT NULL
{% endif %}

{# A value in the type that a Cast of core/new_rows.py wants. NaN is missing. #}
{% macro aligned(value, cast) -%}
{% if cast.crosses_zones %}
timezone('UTC', {{ value | sql }}{% if cast.wanted != "TIMESTAMP" %}::TIMESTAMP{% endif %})
{%- elif cast.wanted in ("DOUBLE", "FLOAT") %}
nullif(TRY_CAST({{ value | sql }} AS {{ cast.wanted | sql }}), 'nan'::{{ cast.wanted | sql }})
{%- elif cast.given in ("DOUBLE", "FLOAT") %}
TRY_CAST(nullif({{ value | sql }}, 'nan'::{{ cast.given | sql }}) AS {{ cast.wanted | sql }})
{%- else %}
TRY_CAST({{ value | sql }} AS {{ cast.wanted | sql }})
{%- endif %}
{%- endmacro %}

{# The way back: a mined value's text in the type of `column`. Some go by the wanted type, as 'true' does to 1. #}
{% macro as_given(text, column, cast) -%}
{% if not cast %}
cast_to_type({{ text | sql }}, {{ column | sql }})
{%- elif cast.crosses_zones %}
cast_to_type(timezone('UTC', {{ text | sql }}::{{ cast.wanted | sql }}), {{ column | sql }})
{%- else %}
coalesce(
    try(cast_to_type({{ text | sql }}, {{ column | sql }})),
    try(cast_to_type({{ text | sql }}::{{ cast.wanted | sql }}, {{ column | sql }}))
)
{%- endif %}
{%- endmacro %}

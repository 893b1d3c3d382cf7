{# How a column's values are read. core/conditions.sql writes predicates that agree with this. #}

{% macro number(column) -%}
{% set value = column.name | name %}
{% if column.style in ("date", "timestamp", "instant") %}
CASE WHEN isfinite({{ value }}) THEN epoch_us({{ value }})::DOUBLE ELSE {{ value }}::VARCHAR::DOUBLE END
{%- elif column.style == "parsed" %}
TRY_CAST({{ value }} AS DOUBLE)
{%- else %}
{{ value }}::DOUBLE
{%- endif %}
{%- endmacro %}

{% macro text(column) -%}
{% if column.style == "collated" %}
decode(encode({{ column.name | name }}))
{%- else %}
{{ column.name | name }}::VARCHAR
{%- endif %}
{%- endmacro %}

{# An id, class or other label as it is stored. A time with a zone is written in UTC, whatever the session's. #}
{% macro as_text(value) -%}
{% set instant = "TRY_CAST(" ~ value ~ " AS TIMESTAMPTZ)" %}
CASE WHEN typeof({{ value | sql }}) = 'TIMESTAMP WITH TIME ZONE' AND isfinite({{ instant | sql }})
    THEN make_timestamp(epoch_us({{ instant | sql }}))::VARCHAR || '+00' ELSE ({{ value | sql }})::VARCHAR END
{%- endmacro %}

{# A target column's value, in which NaN is missing too, and -0.0 is written as 0.0. #}
{% macro class_of(target) -%}
{% set value = target | name %}
CASE WHEN typeof({{ value }}) IN ('FLOAT', 'DOUBLE')
    THEN cast_to_type(nullif(TRY_CAST({{ value }} AS DOUBLE) + 0, 'nan'::DOUBLE), {{ value }}) ELSE {{ value }} END
{%- endmacro %}

{% macro class_text(target) -%}
{{ as_text(class_of(target)) | sql }}
{%- endmacro %}

{# Whether text is one of the ways in which people write that a number is missing. #}
{% macro means_missing(text) -%}
lower(trim({{ text | sql }})) IN ('', '?', 'na', 'n/a', '#n/a', 'nan', 'null', 'none', '-', '.')
{%- endmacro %}

{# Whether a number, such as 12E3, may as well be a code. It is one unless its column also has fractions. #}
{% macro may_be_code(text) -%}
regexp_full_match({{ text | sql }}, '\d+E\d+|\d\d+e\d+|\de\d{3,}')
{%- endmacro %}

{# Whether text is a number. A leading zero, as in 007, marks a code. #}
{% macro is_number(text) -%}
regexp_full_match({{ text | sql }}, '\s*[-+]?(((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?|(?i:inf(inity)?))\s*')
{%- endmacro %}

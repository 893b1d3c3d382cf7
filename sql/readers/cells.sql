{# How a cell of trimmed text becomes a value. None of these expressions can fail. #}
{% from "core/values.sql" import means_missing %}

{% set SPACE = "[ '’\\x{a0}\\x{202f}\\x{2009}]" %}
{% set UNIT = "\\s*[$€£¥₹%]?\\s*" %}
{% set ISO_TIME = "\\d{4}-\\d\\d?-\\d\\d?([T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?)?" %}
{% set ZONE = " ?(Z|UTC|[-+]\\d\\d(:?\\d\\d)?)" %}

{% macro matches(cell, pattern) -%}
regexp_full_match({{ cell | sql }}, {{ pattern }})
{%- endmacro %}

{# DuckDB plans an IN list in each of thousands of columns very slowly. #}
{% macro is_declared_missing(cell, markers) -%}
({{ cell | sql }} = ''{% for marker in markers %} OR {{ cell | sql }} = {{ marker | trim }}{% endfor %})
{%- endmacro %}

{# These mean nothing among numbers or dates. Among words, NA and None may be real values. #}
{% macro is_usually_missing(cell) -%}
({{ means_missing(cell) | sql }} OR {{ matches(cell, "#(DIV/0!|VALUE!|REF!|NUM!|NULL!|NAME\\?)|\\\\N|<NA>|NaT|--|[–—]") | sql }})
{%- endmacro %}

{% macro text(cell) -%}
nfc_normalize(replace(replace({{ cell | sql }}, chr(160), ' '), chr(0), ''))
{%- endmacro %}

{# Signs, units and thousands marks are taken off only in columns that have any. #}
{% macro number(cell, column) -%}
{% if column.decimal == "." and column.present.issubset(["integer", "any_mark", "point_or_group", "point"]) %}
TRY_CAST({{ ("nullif(lower(" ~ cell ~ "), 'nan')" if "usually_missing" in column.shapes else cell) | sql }} AS {{ column.sql_type | sql }})
{%- else %}
{% set point, group = ("\\.", ",") if column.decimal == "." else (",", "\\.") %}
{% set digits = "(\\d*|\\d{1,3}(" ~ group ~ "\\d\\d)*((" ~ group ~ "|" ~ SPACE ~ ")\\d{3})+)(" ~ point ~ "\\d*)?([eE][-+]?\\d+)?" %}
CASE
    WHEN {{ matches(cell, "[-+]?\\d+(" ~ point ~ "\\d+|\\.00?)?") | sql }}
        THEN TRY_CAST(replace({{ cell | sql }}, ',', '.') AS {{ column.sql_type | sql }})
    WHEN {{ matches(cell, "[-+−(]?" ~ UNIT ~ "[-−]?(" ~ digits ~ "|(?i:inf(inity)?))" ~ UNIT ~ "[-)]?") | sql }}
        THEN TRY_CAST(
            if(regexp_matches({{ cell | sql }}, '^[^\d]*[-−(]|-$'), '-', '')
            || replace(regexp_replace({{ cell | sql }}, {{ "^[^\\d.,iI]+|[^\\d.,fFyY]+$|" ~ group ~ "|" ~ SPACE }}, '', 'g'), ',', '.')
            AS {{ column.sql_type | sql }}
        )
END
{%- endif %}
{%- endmacro %}

{# %Y would also take 24 for the year 24. #}
{% macro formatted(cell, formats) -%}
{% if formats %}
CASE WHEN year(try_strptime({{ cell | sql }}, {{ formats }})) >= 100 THEN try_strptime({{ cell | sql }}, {{ formats }}) END
{%- else %}
NULL
{%- endif %}
{%- endmacro %}

{# A date or a time with no offset. A bare number of five digits counts days, as in spreadsheets. #}
{% macro local_time(cell, formats) -%}
coalesce(
    {{ formatted(cell, formats.local) | sql }}::TIMESTAMP,
    CASE
        WHEN {{ matches(cell, ISO_TIME) | sql }} THEN TRY_CAST({{ cell | sql }} AS TIMESTAMP)
        WHEN {{ matches(cell, "\\d{5}(\\.\\d+)?") | sql }}
            THEN TIMESTAMP '1899-12-30' + to_seconds(round(86400 * TRY_CAST({{ cell | sql }} AS DOUBLE)))
    END
)
{%- endmacro %}

{# A time with an offset. DuckDB's cast needs the seconds, and no space before the offset. #}
{% macro instant(cell, formats) -%}
coalesce(
    {{ formatted(cell, formats.zoned) | sql }}::TIMESTAMPTZ,
    CASE WHEN {{ matches(cell, ISO_TIME ~ ZONE) | sql }} THEN TRY_CAST(
        regexp_replace(regexp_replace({{ cell | sql }}, ' ([-+Z])', '\1'), '([T ]\d+:\d\d)([-+Z ])', '\1:00\2')
        AS TIMESTAMPTZ
    ) END
)
{%- endmacro %}

{% macro value(column, markers) -%}
{% set cell = column.key %}
{% set is_marked = "declared_missing" in column.shapes %}
{% if is_marked %}CASE WHEN NOT {{ is_declared_missing(cell, markers) | sql }} THEN {% endif %}
{% if column.kind == "numeric" %}
{{ number(cell, column) | sql }}
{% elif column.sql_type == "TIMESTAMPTZ" %}
coalesce({{ local_time(cell, column.date_formats) | sql }}::TIMESTAMPTZ, {{ instant(cell, column.date_formats) | sql }})
{% elif column.kind == "date" %}
{{ local_time(cell, column.date_formats) | sql }}::{{ column.sql_type | sql }}
{% elif column.kind == "boolean" %}
TRY_CAST({{ cell | sql }} AS BOOLEAN)
{% elif column.kind == "categorical" %}
{{ text("nullif(" ~ cell ~ ", '')" if "empty" in column.shapes else cell) | sql }}
{% else %}
{{ cell | sql }}
{% endif %}
{% if is_marked %}END{% endif %}
{%- endmacro %}

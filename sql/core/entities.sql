{% from "core/values.sql" import as_text %}
-- One row an entity. Groups are held out in the order of a hash, so row order and DuckDB's version do not matter.
WITH named AS (
{% if key %}
    SELECT key, count(*) AS row_count, min(unit) AS unit, min(unit) <> max(unit) AS is_divided
    FROM (
        SELECT {{ key }}, {% if share %}coalesce({{ as_text(group or key) | sql }}, ''){% else %}0{% endif %} FROM {{ source }}
    ) AS listed(key, unit)
    WHERE key IS NOT NULL
    GROUP BY key
{% else %}
    SELECT key, 1 AS row_count, coalesce({{ as_text("unit" if group else "key") | sql }}, '') AS unit, false AS is_divided
    FROM (SELECT row_number() OVER (), {{ group }} FROM {{ source }}) AS listed(key, unit)
{% endif %}
){% if share %}, units AS (
    SELECT unit,
        sum(count(*)) OVER (ORDER BY md5_number({{ options.seed }} || ':' || unit), unit ROWS UNBOUNDED PRECEDING)
            - count(*) / 2 AS middle,
        {{ share }} * sum(count(*)) OVER () AS fold_size
    FROM named
    GROUP BY unit
){% endif %}

SELECT
    ({{ ("row_number() OVER (ORDER BY key)" if key else "key") | sql }} - 1)::INTEGER AS position,
    {{ as_text("key") | sql }} AS entity,
    {% if share %}middle > {{ fold }} * fold_size AND middle <= {{ fold + 1 }} * fold_size{% else %}false{% endif %} AS held_out,
    key,
    row_count,
    is_divided
FROM named {% if share %}JOIN units USING (unit){% endif %}

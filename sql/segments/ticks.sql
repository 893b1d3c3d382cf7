-- Each time as a whole number, or NULL if it has none.
SELECT
    position,
    entity,
{% if order_style == "integer" %}
    TRY_CAST(key AS BIGINT)::HUGEINT AS tick
{% elif order_style == "date" %}
    if(isfinite(key), key - DATE '1970-01-01', NULL)::HUGEINT AS tick
{% else %}
    if(isfinite(key), epoch_us(key), NULL)::HUGEINT AS tick
{% endif %}
FROM {{ entities }}

SELECT
    class_index,
    class,
    size,
{% if options.class_weights == "balanced" %}
    avg(size) OVER () / size AS weight
{% elif options.class_weights %}
    CASE class
    {% for class, weight in options.class_weights.items() %}
        WHEN {{ class }} THEN {{ weight }}
    {% endfor %}
        ELSE 1
    END AS weight
{% else %}
    1::DOUBLE AS weight
{% endif %}
FROM {{ classes }}

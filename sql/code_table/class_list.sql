-- The class of each entity, in the order of positions. Without a target all are of class 0.
{% if options.target %}
SELECT list(class_index::INTEGER ORDER BY position) FROM {{ labels }}
{% else %}
SELECT list_resize([]::INTEGER[], {{ population.count }}, 0)
{% endif %}

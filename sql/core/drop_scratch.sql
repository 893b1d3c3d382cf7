{% for table in tables %}
DROP TABLE IF EXISTS temp.main.{{ table }};
{% endfor %}

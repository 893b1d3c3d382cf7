{% for table in schema.run_tables %}
DELETE FROM sqlmine.{{ table | name }} WHERE run = {{ run }};
{% endfor %}

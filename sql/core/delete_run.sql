{% for table in run_tables %}
DELETE FROM sqlmine.{{ table | name }} WHERE run = {{ run }};
{% endfor %}

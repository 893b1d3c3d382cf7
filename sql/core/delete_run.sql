{% for table in schema.run_tables if table.miner in (none, miner) %}
DELETE FROM sqlmine.{{ table.name | name }} WHERE run = {{ run }};
{% endfor %}

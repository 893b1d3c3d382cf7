SELECT * FROM sqlmine.{{ table | name }} WHERE run = {{ run }}{% if numbered %} ORDER BY pattern{% endif %}

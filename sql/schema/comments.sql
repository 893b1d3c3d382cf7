{% for item in objects if item.kind in ("TABLE", "VIEW") %}
COMMENT ON {{ item.kind | sql }} sqlmine.{{ item.name | name }} IS {{ item.comment }};
{% for column, comment in item.columns.items() %}
COMMENT ON COLUMN sqlmine.{{ item.name | name }}.{{ column | name }} IS {{ comment }};
{% endfor %}
{% endfor %}

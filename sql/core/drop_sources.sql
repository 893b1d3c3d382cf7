{% for name, kind in sources %}
DROP {{ kind | sql }} IF EXISTS sqlmine_sources.{{ name | name }};
{% endfor %}

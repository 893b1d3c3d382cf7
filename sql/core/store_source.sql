CREATE {{ kind }} sqlmine_sources.{{ name | name }} AS
{{ select }}

{% macro insert(table, listed) %}
{% if listed %}
INSERT INTO sqlmine.{{ table | name }} VALUES
{% for row in listed %}
    ({{ run }}{% for value in row %}, {{ value }}{% endfor %}),
{% endfor %};
{% endif %}
{% endmacro %}
INSERT INTO sqlmine.entities SELECT {{ run }}, position, entity, held_out FROM {{ entities }};
{% for table, listed in records.items() %}
{{ insert(table, listed) | sql }}
{% endfor %}
INSERT INTO sqlmine.runs SELECT
    {{ run }}, {{ miner }}, {{ source_name }}, {{ population.id_column }}, {{ parameters }}, {{ status }},
    {{ population.count }}, count(*), {{ seconds }}, make_timestamp(epoch_us(now())), {{ version }}, {{ fingerprint }}
FROM sqlmine.patterns WHERE run = {{ run }};

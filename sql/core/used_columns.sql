SELECT attribute, sql_type, read_as FROM sqlmine.run_columns
WHERE run = {{ run }} AND read_as <> 'left out'
{% if not every_column %}
    AND attribute IN (SELECT attribute FROM sqlmine.conditions WHERE run = {{ run }})
{% endif %}

SELECT category
FROM {% if categories %}{{ categories }}{% else %}(FROM sqlmine.conditions WHERE run = {{ run }}){% endif +%}
WHERE attribute = {{ attribute }}

CREATE {% if replace %}OR REPLACE {% endif %}TABLE {{ table }} AS SELECT * FROM {{ rows }}

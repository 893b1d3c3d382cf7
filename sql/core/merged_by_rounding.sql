SELECT count(DISTINCT {{ column.name | name }}) > count(DISTINCT {{ column.name | name }}::DOUBLE) FROM {{ source }}

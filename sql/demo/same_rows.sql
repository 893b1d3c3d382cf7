SELECT (SELECT sum(hash(*COLUMNS(*))) FROM {{ table | name }}) = (SELECT sum(hash(*COLUMNS(*))) FROM read_parquet({{ path }}))

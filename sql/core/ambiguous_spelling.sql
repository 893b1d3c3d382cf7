SELECT sqlmine_number, sqlmine_labels FROM {{ spellings }} WHERE len(sqlmine_labels) > 1 ORDER BY ALL LIMIT 1

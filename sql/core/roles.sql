SELECT attribute, sql_type FROM sqlmine.run_roles WHERE run = {{ run }} ORDER BY role

FROM sqlmine.{{ table | sql }} WHERE run = {{ run }} ORDER BY pattern

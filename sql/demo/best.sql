SELECT description FROM sqlmine.patterns WHERE run = {{ run }} ORDER BY pattern LIMIT {{ shown }}

SELECT pattern, description, support, jaccard, significant FROM sqlmine.redescriptions WHERE run = {{ run }} ORDER BY pattern LIMIT {{ most }}

SELECT pattern FROM sqlmine.patterns WHERE run = {{ run }} LIMIT 1

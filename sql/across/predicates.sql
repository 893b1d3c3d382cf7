SELECT pattern, part, predicate FROM sqlmine.supports WHERE run = {{ run }} AND predicate IS NOT NULL ORDER BY pattern, part

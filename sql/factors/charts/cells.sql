SELECT pattern AS rank, pattern, item, density AS share FROM sqlmine.factor_items WHERE run = {{ run }} AND pattern <= {{ most }}

SELECT scale / 1000 FROM sqlmine.pattern_pair_levels WHERE run = {{ run }} AND mode = {{ mode }} AND level = 1

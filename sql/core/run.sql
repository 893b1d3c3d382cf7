SELECT run, miner, source, id_column, parameters, status, n_patterns, seconds, fingerprint FROM sqlmine.runs WHERE run = {{ run }}

SELECT pattern, episode, usage, saved_bits FROM sqlmine.episodes WHERE run = {{ run }} ORDER BY pattern LIMIT {{ most }}

SELECT run FROM sqlmine.runs ORDER BY created_at DESC, run

SELECT DISTINCT miner FROM sqlmine.runs WHERE run IN (SELECT unnest({{ runs }}::VARCHAR[]))

SELECT pattern, variable, context, expected, unit, match_limit
FROM sqlmine.tricluster_profiles JOIN sqlmine.triclusters USING (run, pattern)
WHERE run = {{ run }}

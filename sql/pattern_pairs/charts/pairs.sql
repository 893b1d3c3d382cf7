SELECT pattern, class AS predicted, coverage, errors, spanned_errors, holdout_coverage, holdout_errors
FROM sqlmine.pattern_pairs
WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern)

SELECT {{ udf }}(list(pattern), list(total), list(marked), list(drawn), list(hits)) FROM {{ holdout }}

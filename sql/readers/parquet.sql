FROM read_parquet({{ path }})

FROM read_csv({{ path }}, sample_size = -1)

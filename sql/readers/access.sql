SELECT size FROM read_blob({{ path }})

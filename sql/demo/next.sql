FROM sqlmine.contrast({{ run }}, 1, 'tumours') LIMIT 10

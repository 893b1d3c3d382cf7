-- One transaction a line, with white space between its items.
SELECT row_number() OVER () AS id, regexp_extract_all(coalesce(line, ''), '\S+') AS items
FROM read_csv({{ path }}, columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', header = false, auto_detect = false)

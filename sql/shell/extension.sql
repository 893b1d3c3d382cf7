SELECT current_setting('autoinstall_known_extensions') AND NOT installed
FROM duckdb_extensions() WHERE extension_name = {{ name }}

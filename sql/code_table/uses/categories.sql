SELECT attribute, category FROM sqlmine.code_table_alphabet WHERE run = {{ run }}

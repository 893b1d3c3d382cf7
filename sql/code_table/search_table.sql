SELECT {{ udf }}({{ class_list }}, {{ only_true }}::INTEGER[])

SELECT {{ udf }}({{ class_list }}, extents, {{ only_true }}::INTEGER[]) FROM {{ extents }}

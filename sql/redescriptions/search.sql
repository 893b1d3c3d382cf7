SELECT {{ udf }}({{ view_of }}, {{ required }}, {{ limits }}, flatten({{ weights }}))

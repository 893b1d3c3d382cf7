SELECT *, 'query:' || {{ view_names }}[view_index + 1] AS part FROM {{ literals }}

SELECT unnest({{ options.entities }}::VARCHAR[]) EXCEPT SELECT entity FROM {{ entities }} ORDER BY 1

{# Numbers that arrive as text keep their order as numbers. #}
CASE WHEN typeof(context) = 'VARCHAR' THEN TRY_CAST(context::VARCHAR AS DOUBLE) END, context

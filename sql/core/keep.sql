CREATE TEMP TABLE {{ table }} AS
{{ select }}

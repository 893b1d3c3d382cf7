SELECT count(*) FROM {{ pieces }}

-- A wide table's item is a condition, and is named by that condition's words.
SELECT *, description AS item FROM {{ described }}

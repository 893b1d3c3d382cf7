SELECT 'sizes are those of the bitmaps', count(*) FILTER (size <> bit_count(bitmap & {{ training }}))
FROM sqlmine.supports WHERE run = {{ run }}

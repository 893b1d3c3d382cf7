-- The bitmaps in long form: one row for each entity in each set.
CREATE OR REPLACE VIEW sqlmine.members AS
SELECT
    run,
    pattern,
    part, -- As in sqlmine.supports.
    entity, -- The id as text.
    held_out -- Whether the entity was kept out of the search.
FROM sqlmine.supports JOIN sqlmine.entities USING (run)
-- The optimiser may test the bit before it has matched the runs.
WHERE CASE WHEN position < bit_length(bitmap) THEN get_bit(bitmap, position) = 1 END;

-- The number of entities in both bitmaps.
CREATE OR REPLACE MACRO sqlmine.overlap(one, other) AS bit_count(one & other);

-- The entities in both bitmaps over those in either; NULL if both are empty.
CREATE OR REPLACE MACRO sqlmine.jaccard(one, other) AS bit_count(one & other) / nullif(bit_count(one | other), 0);

-- The share of the first bitmap's entities that are in the second; NULL if the first is empty.
CREATE OR REPLACE MACRO sqlmine.containment(one, other) AS bit_count(one & other) / nullif(bit_count(one), 0);

{% from "core/values.sql" import as_text %}
{% from "core/row_hashes.sql" import hasher, row_hash %}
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

-- The findings of every run that cover an entity.
CREATE OR REPLACE MACRO sqlmine.covering(entity_id) AS TABLE
SELECT run, miner, pattern, description, support
FROM sqlmine.members JOIN sqlmine.patterns USING (run, pattern)
WHERE part = 'support' AND entity = {{ as_text("entity_id") | sql }}
ORDER BY run, pattern;

-- The pairs of findings, one from each run, that have entities in common, the most alike first.
CREATE OR REPLACE MACRO sqlmine.overlapping(run_name, other_run_name) AS TABLE
WITH compared AS MATERIALIZED (
    SELECT CASE
        WHEN run_name NOT IN (SELECT run FROM sqlmine.runs) THEN error(concat('There is no run ''', run_name, '''.'))
        WHEN other_run_name NOT IN (SELECT run FROM sqlmine.runs) THEN error(concat('There is no run ''', other_run_name, '''.'))
        ELSE bool_and(ours.entity IS NOT DISTINCT FROM theirs.entity)
    END AS same_entities
    FROM (FROM sqlmine.entities WHERE run = run_name) AS ours
    FULL JOIN (FROM sqlmine.entities WHERE run = other_run_name) AS theirs USING (position)
), sets AS MATERIALIZED (
    SELECT run, pattern, bitmap, bit_count(bitmap) AS size, same_entities
    FROM sqlmine.supports, compared
    WHERE run IN (run_name, other_run_name) AND part = 'support'
), listed AS MATERIALIZED (
    -- Bitmaps can only be ANDed if their positions agree. Otherwise entities are matched by id.
    SELECT run, pattern, size, entity
    FROM (FROM sets WHERE NOT same_entities) JOIN sqlmine.entities USING (run)
    WHERE CASE WHEN position < bit_length(bitmap) THEN get_bit(bitmap, position) = 1 END
), pairs AS (
    SELECT ours.pattern, theirs.pattern AS other_pattern, ours.size, theirs.size AS other_size,
        bit_count(ours.bitmap & theirs.bitmap) AS shared
    FROM (FROM sets WHERE same_entities AND run = run_name) AS ours,
        (FROM sets WHERE same_entities AND run = other_run_name) AS theirs
    UNION ALL
    SELECT ours.pattern, theirs.pattern, ours.size, theirs.size, count(*)
    FROM listed AS ours JOIN listed AS theirs USING (entity)
    WHERE ours.run = run_name AND theirs.run = other_run_name
    GROUP BY ALL
)
SELECT pattern, other_pattern, shared, shared / (size + other_size - shared) AS jaccard,
    shared / size AS containment, shared / other_size AS other_containment
FROM pairs
WHERE shared > 0
ORDER BY jaccard DESC, pattern, other_pattern;

-- The rows of the run's source, which must be named, each with sqlmine_inside: whether the finding covers it.
CREATE OR REPLACE MACRO sqlmine.marked_rows(run_name, pattern_number, source_name) AS TABLE
-- The source is read once, as a shell of DuckDB 1.5 can do no more.
WITH sqlmine_named AS MATERIALIZED (
    -- Only the catalogue knows the id column, so it is picked from the row by its name.
    SELECT * EXCLUDE (sqlmine_row, sqlmine_names, sqlmine_texts), CASE
        WHEN sqlmine_id IS NULL THEN sqlmine_row::VARCHAR ELSE sqlmine_texts[list_position(sqlmine_names, sqlmine_id)]
    END AS sqlmine_entity
    FROM (
        SELECT *,
            row_number() OVER () AS sqlmine_row,
            {{ row_hash(true) | sql }} AS sqlmine_hash,
            list_value(UNPACK(alias(COLUMNS(*)))) AS sqlmine_names,
            list_value(UNPACK({{ as_text("COLUMNS(*)") | sql }})) AS sqlmine_texts,
            (SELECT id_column FROM sqlmine.runs WHERE run = run_name) AS sqlmine_id
        FROM query_table(source_name)
    )
)
SELECT * EXCLUDE (sqlmine_hash, sqlmine_id, sqlmine_entity), sqlmine_entity IN (
    SELECT entity FROM sqlmine.members WHERE run = run_name AND pattern = pattern_number AND part = 'support'
) AS sqlmine_inside
FROM sqlmine_named
WHERE CASE
    WHEN run_name NOT IN (SELECT run FROM sqlmine.runs) THEN error(concat('There is no run ''', run_name, '''.'))
    WHEN pattern_number NOT IN (SELECT pattern FROM sqlmine.supports WHERE run = run_name)
        THEN error(concat('The run ''', run_name, ''' has no finding ', pattern_number, ' whose entities are stored.'))
    WHEN sqlmine_id IS NULL AND (
        SELECT mined[3] <> n_rows::VARCHAR OR (mined[2] = {{ hasher() | sql }}::VARCHAR AND mined[4] <> total::VARCHAR)
        FROM (SELECT split(fingerprint, ':') AS mined FROM sqlmine.runs WHERE run = run_name),
            (SELECT count(*) AS n_rows, sum(sqlmine_hash) AS total FROM sqlmine_named)
    ) THEN error(concat(
        'The run ''', run_name, ''' has no id, and the rows of ', source_name, ' or their order have changed. Mine again.'
    ))
    ELSE true
END;

-- The rows of the run's source, which must be named, that a finding covers.
CREATE OR REPLACE MACRO sqlmine.pattern_rows(run_name, pattern_number, source_name) AS TABLE
SELECT * EXCLUDE (sqlmine_inside) FROM sqlmine.marked_rows(run_name, pattern_number, source_name) WHERE sqlmine_inside;

-- How a finding's rows differ from the rest: the mean of each numeric column and the share of each category,
-- inside and outside, with the difference in standard deviations, the largest first.
CREATE OR REPLACE MACRO sqlmine.contrast(run_name, pattern_number, source_name) AS TABLE
WITH cells AS (
    SELECT
        sqlmine_inside,
        unnest(list_value(UNPACK(alias(COLUMNS(* EXCLUDE (sqlmine_inside)))))) AS attribute,
        unnest(list_value(UNPACK(typeof(COLUMNS(* EXCLUDE (sqlmine_inside)))))) AS sql_type,
        unnest(list_value(UNPACK(COLUMNS(* EXCLUDE (sqlmine_inside))::VARCHAR))) AS text
    FROM sqlmine.marked_rows(run_name, pattern_number, source_name)
), typed AS (
    SELECT sqlmine_inside, attribute,
        CASE WHEN NOT is_number THEN text END AS category,
        CASE WHEN is_number THEN TRY_CAST(text AS DOUBLE) ELSE 1 END AS value
    FROM (SELECT *, regexp_full_match(sql_type, '\w*INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*\)') AS is_number FROM cells)
    WHERE text IS NOT NULL AND attribute IS DISTINCT FROM (SELECT id_column FROM sqlmine.runs WHERE run = run_name)
), sums AS (
    SELECT attribute, category, stddev_pop(value) AS spread,
        coalesce(sum(value) FILTER (sqlmine_inside), 0) AS sum_inside,
        coalesce(sum(value) FILTER (NOT sqlmine_inside), 0) AS sum_outside,
        sum(count(*) FILTER (sqlmine_inside)) OVER (PARTITION BY attribute) AS n_inside,
        sum(count(*) FILTER (NOT sqlmine_inside)) OVER (PARTITION BY attribute) AS n_outside
    FROM typed
    WHERE isfinite(value)
    GROUP BY attribute, category
), means AS (
    SELECT attribute, category, spread,
        sum_inside / nullif(n_inside, 0) AS inside,
        sum_outside / nullif(n_outside, 0) AS outside,
        (sum_inside + sum_outside) / (n_inside + n_outside) AS overall
    FROM sums
)
SELECT attribute, category, inside, outside,
    (inside - outside) / nullif(CASE WHEN category IS NULL THEN spread ELSE sqrt(overall * (1 - overall)) END, 0) AS difference
FROM means
ORDER BY abs(difference) DESC NULLS LAST, attribute, category;

-- Rules that predict a class. Each pairs a short prime pattern with a spanned one, which adds clarifying conditions.
CREATE TABLE IF NOT EXISTS sqlmine.pattern_pairs (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    class VARCHAR NOT NULL, -- The class that the pair votes for.
    description VARCHAR NOT NULL, -- The main conditions, the clarifying ones in brackets, and the class.
    weight DOUBLE NOT NULL, -- The votes that the pair casts when it fires.
    coverage BIGINT NOT NULL, -- The rows of its class under it, which are the same for both patterns.
    errors BIGINT NOT NULL, -- The rows of other classes under the prime pattern.
    spanned_errors BIGINT NOT NULL, -- The rows of other classes under the spanned pattern.
    holdout_coverage BIGINT, -- The held out rows of its class under the prime pattern.
    holdout_errors BIGINT, -- The held out rows of other classes under the prime pattern.
    prime VARCHAR NOT NULL, -- The main conditions as SQL.
    spanned VARCHAR NOT NULL -- The main and the clarifying conditions as SQL.
);

-- The classes of a run of pattern pairs.
CREATE TABLE IF NOT EXISTS sqlmine.pattern_pair_classes (
    run VARCHAR NOT NULL,
    class_index INTEGER NOT NULL, -- The place in sorted order, from 0. A tied vote goes to the lower one.
    class VARCHAR NOT NULL, -- The target's value as text.
    size BIGINT NOT NULL, -- Its rows, not counting those held out.
    weight DOUBLE NOT NULL -- How much each of them counts.
);

-- How often each level of confidence was right, in the cross-validation within the run.
CREATE TABLE IF NOT EXISTS sqlmine.pattern_pair_levels (
    run VARCHAR NOT NULL,
    mode VARCHAR NOT NULL, -- pairs, prime or spanned.
    level INTEGER NOT NULL, -- 1 to 6, as in the paper.
    meaning VARCHAR NOT NULL, -- Which patterns fire at this level.
    tested BIGINT NOT NULL, -- The rows that fell on this level.
    accuracy DOUBLE, -- The share of them that got their own class.
    scale DOUBLE NOT NULL -- The log odds that one vote is worth in this mode.
);

-- The ranges into which a run's conditions cut each column. All values of a range get the same votes.
CREATE TABLE IF NOT EXISTS sqlmine.pattern_pair_ranges (
    run VARCHAR NOT NULL,
    range_index INTEGER NOT NULL, -- From 0. A value belongs to the first range of its column that holds it.
    attribute VARCHAR NOT NULL, -- The source's column.
    kind VARCHAR NOT NULL, -- missing, interval, category, or other for rare and unseen categories.
    predicate VARCHAR NOT NULL, -- The range as SQL.
    description VARCHAR NOT NULL, -- The range in words.
    lower_bound DOUBLE, -- Included. Dates count days since 1970.
    upper_bound DOUBLE, -- Not included.
    category VARCHAR -- The value as text.
);

-- Which columns matter to a run of pattern pairs as a whole.
CREATE OR REPLACE VIEW sqlmine.pattern_pair_columns AS
WITH tested AS (
    SELECT DISTINCT run, pattern, attribute FROM sqlmine.conditions WHERE part = 'support'
), shared AS (
    SELECT run, attribute, weight * (coverage + errors) / count(*) OVER (PARTITION BY run, pattern) AS votes
    FROM tested JOIN sqlmine.pattern_pairs USING (run, pattern)
)
SELECT
    run,
    attribute, -- The source's column.
    count(*) AS pairs, -- The pairs with a main condition on it.
    sum(votes) / sum(sum(votes)) OVER (PARTITION BY run) AS importance -- Its share of all the votes cast on the mined rows.
FROM shared
GROUP BY run, attribute;

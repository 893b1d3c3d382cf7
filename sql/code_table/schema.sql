-- The entries of each code table, in cover order: its patterns, and then its single items.
CREATE TABLE IF NOT EXISTS sqlmine.code_tables (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    class VARCHAR, -- The class that the table describes. NULL without a target.
    itemset VARCHAR NOT NULL, -- The items, joined by commas.
    length INTEGER NOT NULL, -- The number of items.
    usage BIGINT NOT NULL, -- The table's entities whose cover uses the entry.
    support BIGINT NOT NULL, -- The table's entities that hold all its items.
    lift DOUBLE NOT NULL, -- The support over what independent items would give.
    code_bits DOUBLE, -- The length of its code word. NULL if it is not used.
    saved_bits DOUBLE, -- The bits that it saves over spelling out its items at each use. NULL for a single item.
    holdout_usage BIGINT, -- The usage among held-out entities. NULL for a single item.
    holdout_support BIGINT -- The support among held-out entities. NULL for a single item.
);

-- The items of each entry of a code table, one a row.
CREATE TABLE IF NOT EXISTS sqlmine.code_table_items (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    item VARCHAR NOT NULL, -- As text. In a wide table, a condition in words.
    item_index INTEGER NOT NULL, -- As in sqlmine.code_table_alphabet.
    item_support BIGINT NOT NULL, -- The table's entities that hold this item.
    rest_support BIGINT -- The table's entities that hold the pattern's other items. NULL for a single item.
);

-- All items of a run's code tables.
CREATE TABLE IF NOT EXISTS sqlmine.code_table_alphabet (
    run VARCHAR NOT NULL,
    item_index INTEGER NOT NULL, -- From 0.
    item VARCHAR NOT NULL, -- As text. In a wide table, a condition in words.
    attribute VARCHAR, -- The column of a wide table. This and the rest are NULL for baskets.
    predicate VARCHAR, -- SQL that selects the rows with the item.
    lower_bound DOUBLE, -- Included. Dates count days since 1970.
    upper_bound DOUBLE, -- Not included.
    category VARCHAR -- The value that is tested for, as text.
);

-- One row a code table: one a class, or one a run without a target.
CREATE TABLE IF NOT EXISTS sqlmine.code_table_classes (
    run VARCHAR NOT NULL,
    class VARCHAR, -- NULL without a target.
    n_entities BIGINT NOT NULL, -- The entities that it was fitted to.
    n_patterns BIGINT NOT NULL, -- Its entries of two items or more.
    total_bits DOUBLE NOT NULL, -- The length of the table and of the data coded with it.
    standard_bits DOUBLE NOT NULL -- The same for the table of single items.
);

-- The compression curve: each code table after each candidate that the search accepted.
CREATE TABLE IF NOT EXISTS sqlmine.code_table_steps (
    run VARCHAR NOT NULL,
    class VARCHAR, -- NULL without a target.
    step INTEGER NOT NULL, -- 0 is the table of single items.
    n_patterns INTEGER NOT NULL, -- After pruning.
    total_bits DOUBLE NOT NULL -- The length of the description at that point.
);

-- The association rules within each pattern of a code table: its other items imply one of them.
CREATE OR REPLACE VIEW sqlmine.association_rules AS
SELECT
    run,
    pattern,
    entries.class, -- NULL without a target.
    array_to_string(list_filter(items, lambda other: other <> item), ', ') AS antecedent, -- The other items, joined by commas.
    item AS consequent, -- The item that they imply.
    support, -- The table's entities that hold both sides.
    support / rest_support AS confidence, -- The share of those with the antecedent that hold the consequent.
    support / rest_support * n_entities / item_support AS lift -- The confidence over the consequent's share of all.
FROM sqlmine.code_table_items
JOIN (
    SELECT run, pattern, list(item ORDER BY item_index) AS items FROM sqlmine.code_table_items GROUP BY run, pattern
) USING (run, pattern)
JOIN sqlmine.code_tables AS entries USING (run, pattern)
JOIN sqlmine.code_table_classes AS classes USING (run)
WHERE length > 1 AND entries.class IS NOT DISTINCT FROM classes.class;

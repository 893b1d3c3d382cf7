CREATE SCHEMA IF NOT EXISTS sqlmine;
CREATE SCHEMA IF NOT EXISTS sqlmine_sources;

-- The version of this schema. It has one row.
CREATE TABLE IF NOT EXISTS sqlmine.format (
    version INTEGER NOT NULL, -- The format of the tables. An older sqlmine refuses a newer format.
    definitions VARCHAR NOT NULL -- A hash of the stored views and macros, to tell when they need renewing.
);

-- One row a run.
CREATE TABLE IF NOT EXISTS sqlmine.runs (
    run VARCHAR PRIMARY KEY,
    miner VARCHAR NOT NULL, -- The call's name after mine_.
    source VARCHAR NOT NULL, -- The table or view that was mined, as SQL names it.
    id_column VARCHAR, -- NULL if the rows are numbered from 1.
    parameters VARCHAR NOT NULL, -- The options as JSON, with defaults filled in.
    status VARCHAR NOT NULL, -- complete, time_limit or interrupted.
    n_entities BIGINT NOT NULL, -- All entities, held out or not.
    n_patterns BIGINT NOT NULL, -- The findings in sqlmine.patterns.
    seconds DOUBLE NOT NULL, -- The time of the whole call.
    created_at TIMESTAMP NOT NULL, -- In UTC.
    version VARCHAR NOT NULL, -- The release of sqlmine that made the run.
    fingerprint VARCHAR NOT NULL -- A hash of the source, to tell whether it has changed.
);

-- The things that a run's rows are about, in id order.
CREATE TABLE IF NOT EXISTS sqlmine.entities (
    run VARCHAR NOT NULL,
    position INTEGER NOT NULL, -- The entity's bit in every bitmap, from 0.
    entity VARCHAR NOT NULL, -- The id as text.
    held_out BOOLEAN NOT NULL -- Whether it was kept out of the search.
);

-- The findings of all miners together.
CREATE TABLE IF NOT EXISTS sqlmine.patterns (
    run VARCHAR NOT NULL,
    miner VARCHAR NOT NULL, -- The miner of the run.
    pattern INTEGER NOT NULL,
    description VARCHAR NOT NULL, -- The finding as a sentence.
    support BIGINT NOT NULL -- The entities that it covers, not counting held-out ones.
);

-- The sets of entities of each finding, as bitmaps.
CREATE TABLE IF NOT EXISTS sqlmine.supports (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    part VARCHAR NOT NULL, -- 'support' is the finding's own set; others are 'query:VIEW', 'spanned' and 'usage'.
    size BIGINT NOT NULL, -- The entities in the set, not counting held-out ones.
    predicate VARCHAR, -- SQL that selects the set from the source, where the source has one row an entity.
    bitmap BIT NOT NULL -- Bit i is the entity at position i. Padded with zeros to a multiple of 64.
);

-- The conditions of each finding, one a row. An interval is one condition.
CREATE TABLE IF NOT EXISTS sqlmine.conditions (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    part VARCHAR NOT NULL, -- As in sqlmine.supports.
    attribute VARCHAR NOT NULL, -- The source's column.
    predicate VARCHAR NOT NULL, -- The condition as SQL.
    description VARCHAR NOT NULL, -- The condition in words.
    lower_bound DOUBLE, -- Included. Dates count days since 1970.
    upper_bound DOUBLE, -- Not included.
    category VARCHAR, -- The value that is tested for, as text.
    outside BOOLEAN NOT NULL, -- Whether the condition is the opposite: outside the bounds, or not the category.
    or_missing BOOLEAN NOT NULL -- Whether a missing value satisfies it too.
);

-- Figures of a whole run.
CREATE TABLE IF NOT EXISTS sqlmine.metrics (
    run VARCHAR NOT NULL,
    metric VARCHAR NOT NULL, -- Such as total_score or total_bits. Each miner's page lists its own.
    value DOUBLE -- NULL where the figure is not defined.
);

-- How a run read each column of a wide table.
CREATE TABLE IF NOT EXISTS sqlmine.run_columns (
    run VARCHAR NOT NULL,
    attribute VARCHAR NOT NULL, -- The source's column.
    sql_type VARCHAR NOT NULL, -- Its type in the source.
    read_as VARCHAR NOT NULL, -- numeric, categorical, boolean, date or left out.
    reason VARCHAR -- Why it was left out, or read against its type.
);

-- The source's columns that a run took for its ids, classes and the like.
CREATE TABLE IF NOT EXISTS sqlmine.run_roles (
    run VARCHAR NOT NULL,
    role VARCHAR NOT NULL, -- id, target, item, variable, context or value.
    attribute VARCHAR NOT NULL, -- The source's column.
    sql_type VARCHAR NOT NULL -- Its type in the source.
);

-- What else to know about a run: rows that were dropped and why, or why nothing was found.
CREATE TABLE IF NOT EXISTS sqlmine.notes (
    run VARCHAR NOT NULL,
    note VARCHAR NOT NULL -- A sentence.
);

-- Where a run's time went.
CREATE TABLE IF NOT EXISTS sqlmine.stages (
    run VARCHAR NOT NULL,
    step INTEGER NOT NULL, -- The order of the stages, from 1.
    stage VARCHAR NOT NULL, -- The name of the stage's SQL file.
    seconds DOUBLE NOT NULL -- By the clock.
);

-- Files, data frames and joins that are kept in the schema sqlmine_sources as long as a run needs them.
CREATE TABLE IF NOT EXISTS sqlmine.stored_sources (
    run VARCHAR NOT NULL,
    name VARCHAR NOT NULL, -- The name in sqlmine_sources.
    kind VARCHAR NOT NULL -- TABLE or VIEW.
);

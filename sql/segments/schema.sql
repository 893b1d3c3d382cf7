-- One row a segment, in time order.
CREATE TABLE IF NOT EXISTS sqlmine.segments (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    description VARCHAR NOT NULL, -- The segment as a sentence.
    starts_at VARCHAR NOT NULL, -- Its first value of order_by, as text.
    ends_at VARCHAR NOT NULL, -- Its last one, included.
    first_step BIGINT NOT NULL, -- The steps before it.
    n_steps BIGINT NOT NULL, -- Its steps, empty ones included.
    support BIGINT NOT NULL, -- Its steps that have rows.
    occurrences BIGINT NOT NULL, -- Its values, or its events with each counted once a step.
    n_groups INTEGER, -- Its groups of events. NULL for a numeric series.
    level DOUBLE, -- The mean of its values. NULL for events.
    spread DOUBLE, -- Their standard deviation, dividing by their number. NULL for events.
    bits DOUBLE NOT NULL, -- The cost of its end, its model and its data.
    predicate VARCHAR -- SQL that selects its rows from the source. NULL without order_by.
);

-- The groups of each segment of an event sequence. The events of a group share one rate.
CREATE TABLE IF NOT EXISTS sqlmine.segment_groups (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    event_group INTEGER NOT NULL, -- From 1, highest rate first.
    n_events BIGINT NOT NULL, -- The last group also has every event that does not occur in the segment.
    occurrences BIGINT NOT NULL, -- Of all its events.
    rate DOUBLE NOT NULL -- The chance that one of its events occurs at a step.
);

-- The events that occur in each segment.
CREATE TABLE IF NOT EXISTS sqlmine.segment_events (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    event_group INTEGER NOT NULL, -- As in sqlmine.segment_groups.
    event VARCHAR NOT NULL, -- The event as text.
    occurrences BIGINT NOT NULL, -- The steps at which it occurs.
    rate DOUBLE NOT NULL -- Their share of the segment's steps.
);

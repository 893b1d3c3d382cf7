-- One row an episode: events that follow one another, maybe with others between. The one that saves most is first.
CREATE TABLE IF NOT EXISTS sqlmine.episodes (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    episode VARCHAR NOT NULL, -- Its events in order, joined by spaces, or by commas if one holds a space.
    length INTEGER NOT NULL, -- The number of its events.
    usage BIGINT NOT NULL, -- Its occurrences in the cover.
    support BIGINT NOT NULL, -- The sequences that hold them. Without id, the rows at which they start.
    gaps BIGINT NOT NULL, -- The other events within them, in all.
    code_bits DOUBLE NOT NULL, -- The length of its code.
    saved_bits DOUBLE NOT NULL -- How much longer the description is without it.
);

-- The events of each episode.
CREATE TABLE IF NOT EXISTS sqlmine.episode_events (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    step INTEGER NOT NULL, -- The event's place in the episode, from 1.
    event VARCHAR NOT NULL -- The event as text.
);

-- Where the cover uses each episode. No two occurrences overlap.
CREATE TABLE IF NOT EXISTS sqlmine.episode_occurrences (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    entity VARCHAR NOT NULL, -- The sequence's id as text. Without id, the number of the first event's row.
    first_place BIGINT NOT NULL, -- The first event's place in its sequence, from 1.
    last_place BIGINT NOT NULL, -- The last event's place.
    starts_at VARCHAR NOT NULL, -- The first event's value of order_by, as text.
    ends_at VARCHAR NOT NULL, -- The last event's value of order_by, as text.
    gaps INTEGER NOT NULL -- The other events between them.
);

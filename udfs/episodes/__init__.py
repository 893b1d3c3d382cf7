"""Serial episodes with gaps that compress a set of sequences, under Tatti and Vreeken's SQS encoding.

A `code` stands for a single event or for an episode (X). A `window` is one occurrence of an episode: the
places from `start` up to, but without, `end`. The events in it that are not the episode's are its `gaps`,
and those of the episode after the first are its `fills`. The `cover` is a set of windows that do not overlap.
"""

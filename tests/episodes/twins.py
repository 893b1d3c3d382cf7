"""The SQS encoding written out plainly: a message from a run's tables, its length, and its decoding."""

import math
from collections import Counter
from typing import NamedTuple

from sqlmine.udfs.code_lengths import universal_bits


class Message(NamedTuple):
    lengths: list  # Of the sequences.
    codes: list  # The pattern stream. A code is the tuple of its events.
    flags: list  # The gap stream: (episode, whether it is a gap).


def encode(sequences, run):
    """`sequences` maps each id, as text, to its events, as text."""
    words = run.episode_events.df().sort_values("step").groupby("pattern").event.agg(tuple)
    windows = {(row.entity, row.first_place - 1): row for row in run.episode_occurrences.df().itertuples()}
    message = Message([len(events) for events in sequences.values()], [], [])
    for entity, events in sequences.items():
        wanted = word = window = None
        for place, event in enumerate(events):
            if wanted:
                message.flags.append((word, event != wanted[0]))
                if event == wanted[0]:
                    wanted = wanted[1:]
                    assert bool(wanted) == (place + 1 < window.last_place)
                else:
                    message.codes.append((event,))
            elif window := windows.pop((entity, place), None):
                word = words[window.pattern]
                wanted = word[1:]
                message.codes.append(word)
            else:
                message.codes.append((event,))
    assert not windows
    return message


def decode(message):
    codes, flags = iter(message.codes), iter(message.flags)
    for length in message.lengths:
        events = []
        while len(events) < length:
            first, *rest = next(codes)
            events.append(first)
            for event in rest:
                while next(flags)[1]:
                    events.extend(next(codes))
                events.append(event)
        yield events


def entropy_bits(counts):
    return sum(count * math.log2(sum(counts) / count) for count in counts if count)


def composition_bits(total, parts):
    return math.log2(math.comb(total - 1, parts - 1)) if parts else 0.0


def message_bits(message):
    usages, flags = Counter(message.codes), Counter(message.flags)
    supports = Counter(event for code in message.codes for event in code)
    episodes = [code for code in usages if len(code) > 1]
    uses = sum(usages[episode] for episode in episodes)
    bits = universal_bits(len(message.lengths)) + sum(map(universal_bits, message.lengths))
    bits += universal_bits(len(supports)) + composition_bits(supports.total(), len(supports))
    bits += (
        universal_bits(len(episodes) + 1) + universal_bits(uses + 1) + composition_bits(uses, len(episodes))
    )
    for episode in episodes:
        bits += universal_bits(len(episode)) + universal_bits(flags[episode, True] + 1)
        bits += sum(math.log2(supports.total() / supports[event]) for event in episode)
        bits += entropy_bits([flags[episode, True], flags[episode, False]])
    return bits + entropy_bits(usages.values())


def windows_of(events, word, max_gaps):
    """Each (start, end) that begins with the word's first event and ends as soon as it can."""
    for start in range(len(events)):
        for end in range(start + len(word), min(start + len(word) + max_gaps, len(events)) + 1):
            inside = iter(events[start:end])
            if events[start] == word[0] and -1 not in events[start:end] and all(e in inside for e in word):
                yield start, end
                break

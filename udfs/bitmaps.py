"""Sets of entities as 64-bit words. Position i is bit i % 64 of word i // 64, and spare bits are zero."""

from typing import Any

import numba
import numpy as np
import pyarrow as pa

from sqlmine.udfs.arrays import Flags, Int32s, Words
from sqlmine.udfs.jit import instruction, kernel, lean

ONE = np.uint64(1)
BIT_SWAPS = tuple((np.uint64(shift), np.uint64((2**64 - 1) // (2**shift + 1))) for shift in (1, 2, 4))


def emit_popcount(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


def emit_lowest_bit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))


@instruction(numba.int64(numba.uint64), emit_popcount)
def popcount(word: np.uint64) -> int:
    return int(word).bit_count()


@instruction(numba.int64(numba.uint64), emit_lowest_bit)
def lowest_bit(word: np.uint64) -> int:
    """The index of the lowest set bit of a word that is not zero."""
    return (int(word) & -int(word)).bit_length() - 1


@lean
def word_count(positions: int) -> int:
    return (positions + 63) >> 6


@lean
def has_bit(bitmap: Words, position: int) -> bool:
    return bool((bitmap[position >> 6] >> np.uint64(position & 63)) & ONE)


@lean
def set_bit(bitmap: Words, position: int) -> None:
    bitmap[position >> 6] |= ONE << np.uint64(position & 63)


@lean
def count(bitmap: Words) -> int:
    total = 0
    for word in range(len(bitmap)):
        total += popcount(bitmap[word])
    return total


@lean
def count_both(left: Words, right: Words) -> int:
    total = 0
    for word in range(len(left)):
        total += popcount(left[word] & right[word])
    return total


@lean
def is_subset(inner: Words, outer: Words) -> bool:
    for word in range(len(inner)):  # noqa: SIM110
        if inner[word] & ~outer[word]:
            return False
    return True


@lean
def copy_into(target: Words, source: Words) -> None:
    for word in range(len(target)):
        target[word] = source[word]


@lean
def intersect_into(target: Words, left: Words, right: Words) -> None:
    for word in range(len(target)):
        target[word] = left[word] & right[word]


@lean
def unite(target: Words, source: Words) -> None:
    for word in range(len(target)):
        target[word] |= source[word]


@lean
def clear(bitmap: Words) -> None:
    for word in range(len(bitmap)):
        bitmap[word] = 0


@lean
def overlap(left: Words, right: Words) -> float:
    """The Jaccard index of two sets."""
    both = either = 0
    for word in range(len(left)):
        both += popcount(left[word] & right[word])
        either += popcount(left[word] | right[word])
    return both / max(either, 1)


@lean
def list_positions(bitmap: Words, positions: Int32s) -> int:
    """Write the set positions, in order, at the front of `positions` and return how many there are."""
    found = 0
    for index in range(len(bitmap)):
        word = bitmap[index]
        while word:
            positions[found] = (index << 6) + lowest_bit(word)
            found += 1
            word &= word - ONE
    return found


def pack(flags: Flags) -> Words:
    """Bitmaps from truth values, along the last axis."""
    packed = np.zeros((*flags.shape[:-1], 8 * word_count(flags.shape[-1])), np.uint8)
    packed[..., : (flags.shape[-1] + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(bitmaps: Words, positions: int) -> Flags:
    """Truth values from bitmaps, along the last axis."""
    octets = np.ascontiguousarray(bitmaps).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=positions, bitorder="little").view(np.bool_)


def to_blobs(bitmaps: Words) -> Any:
    """An Arrow array with one BLOB a row of the matrix. Cast to BIT in SQL, its bit i is position i."""
    words = np.require(bitmaps, np.uint64, ["C", "W"]).ravel()
    octets = np.empty_like(words)
    reverse_bytes(words, octets)
    offsets = np.arange(len(bitmaps) + 1) * (words.nbytes // max(1, len(bitmaps)))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(octets)]
    return pa.Array.from_buffers(pa.large_binary(), len(bitmaps), buffers)


@kernel
def reverse_bytes(words: Words, reversed_words: Words) -> None:
    """DuckDB's BIT puts the first bit highest in each byte; words put it lowest."""
    for index in range(len(words)):
        word = words[index]
        for shift, mask in BIT_SWAPS:
            word = ((word >> shift) & mask) | ((word & mask) << shift)
        reversed_words[index] = word

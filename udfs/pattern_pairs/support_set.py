"""The support-set step: few binary attributes that still tell apart all rows of different classes."""

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Stop
from sqlmine.udfs.bitmaps import unpack
from sqlmine.udfs.pattern_pairs.literals import Feature, Literals, literal_bitmaps
from sqlmine.udfs.table import MISSING, Table


def support_set(features: list[Feature], table: Table, labels: Int32s, stop: Stop) -> list[Feature]:
    """Greedily take the attribute that leaves the fewest pairs of rows unseparated.

    Tests for missing values always stay: without them, no pattern could describe such a row.
    """
    bitmaps = literal_bitmaps(table.codes, Literals.of([feature[:1] for feature in features]))
    groups, chosen = np.zeros(len(labels), np.int64), set()
    unseparated = mixed_pairs(groups, labels)
    while unseparated:
        left = [
            mixed_pairs(2 * groups + unpack(bitmap, len(labels)), labels) for bitmap in bitmaps if not stop[0]
        ]
        if stop[0] or min(left, default=unseparated) == unseparated:
            break
        best = int(np.argmin(left))
        chosen.add(best)
        unseparated = left[best]
        groups = np.unique(2 * groups + unpack(bitmaps[best], len(labels)), return_inverse=True)[1]
    return [feature for index, feature in enumerate(features) if index in chosen or feature[0].low == MISSING]


def mixed_pairs(groups: Int64s, labels: Int32s) -> int:
    """The pairs of rows that share a group and differ in class."""
    sizes, class_sizes = np.bincount(groups), np.bincount(groups * (labels.max() + 1) + labels)
    return int(sizes @ sizes - class_sizes @ class_sizes) // 2

"""What LLVM makes of the bitmap loops."""

import re

import numba
import numpy as np
import pytest

from sqlmine.udfs.bitmaps import count_both, intersect_into


def optimised(function, *arguments):
    compiled = numba.njit(function, boundscheck=False)
    compiled(*arguments)
    return compiled.inspect_llvm(compiled.signatures[0])


@pytest.mark.skipif(bool(numba.config.BOUNDSCHECK), reason="bounds checks keep loops scalar")
def test_bitmap_loops_use_popcount_and_vectors():
    words = np.ones(64, np.uint64)
    assert "llvm.ctpop" in optimised(count_both, words, words)
    assert re.search(r"and <(vscale x )?\d+ x i64>", optimised(intersect_into, words, words, words))

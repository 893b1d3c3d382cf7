"""Seeded tensors for the tests and benchmarks of triclusters, and how well their blocks were found."""

import numpy as np
from scipy.signal import lfilter


def smooth_noise(generator, shape):
    """AR(1) series with a coefficient of 0.9, past their start-up."""
    return lfilter([1], [1, -0.9], generator.normal(size=(*shape[:2], shape[2] + 100)))[..., 100:]


NOISES = {
    "uniform": lambda generator, shape: generator.random(shape),
    "lognormal": lambda generator, shape: generator.lognormal(size=shape),
    "mostly zero": lambda generator, shape: generator.random(shape) * (generator.random(shape) < 0.3),
    "AR(1)": smooth_noise,
    "skewed AR(1)": lambda generator, shape: np.exp(smooth_noise(generator, shape) / 2),
}


def planted(seed, shape=(60, 6, 50), size=(12, 3, 16), effects=0.1, contiguous=False):
    """Uniform noise with three blocks, random outcomes, and the blocks. No effects make constant blocks."""
    generator = np.random.default_rng(seed)
    values, order, blocks = generator.random(shape), generator.permutation(shape[0]), []
    for observations in order[: 3 * size[0]].reshape(3, -1):
        variables, contexts = (generator.permutation(shape[axis])[: size[axis]] for axis in (1, 2))
        if contiguous:
            contexts = np.arange(size[2]) + generator.integers(shape[2] - size[2] + 1)
        shifts = np.ix_(*(generator.uniform(-effects, effects, length) for length in size))
        level = generator.uniform(0.3, 0.7) + sum(shifts)
        values[np.ix_(observations, variables, contexts)] = generator.normal(level, 0.01)
        blocks.append([set(side.tolist()) for side in (observations, variables, contexts)])
    return values, generator.integers(4, size=shape[0]), blocks


def boxes_of(run):
    """For each pattern, the places of its members on the three axes."""
    boxes = {}
    for _, pattern, axis, _, place in run.tricluster_members.fetchall():
        sides = boxes.setdefault(pattern, [set(), set(), set()])
        sides[["observation", "variable", "context"].index(axis)].add(place)
    return boxes


def jaccard(one, other):
    shared = np.prod([len(left & right) for left, right in zip(one, other, strict=True)])
    return shared / (np.prod(list(map(len, one))) + np.prod(list(map(len, other))) - shared)


def recovery(run, blocks):
    """The mean, over the blocks, of the best Jaccard index with a tricluster that is marked significant."""
    boxes = boxes_of(run)
    marked = [
        boxes[pattern] for (pattern,) in run.patterns.filter("significant").select("pattern").fetchall()
    ]
    return np.mean([max((jaccard(box, block) for box in marked), default=0) for block in blocks])

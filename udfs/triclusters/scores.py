"""The scores of slices, inside and outside a box.

A cell's residual is its value less the box's mean and the effects of its observation, variable and
context. A slice's score is its mean squared residual, and the box's MSR is the mean score on any axis.
"""

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.jit import lean, vectorised
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Indices
from sqlmine.udfs.triclusters.sums import CROSS, EFFECT, MOVING, SCORE, SQUARES, TOTAL, Sums


@lean
def rescore(sums: Sums) -> float:
    """Refresh the effects and scores of the members, and return the MSR."""
    sizes, slices = sums.sizes, sums.slices
    volume = sizes[OBSERVATION] * sizes[VARIABLE] * sizes[CONTEXT]
    mean = total_contexts(sums) / volume
    spreads = find_effects(sums, volume, mean)
    faces = sums.by_series, sums.by_observation, sums.by_variable
    for face in range(3):
        cross_effects(sums, faces[face], face // 2, min(face + 1, CONTEXT))
    total = 0.0
    for axis in range(3):
        per_cell = sizes[axis] / volume
        others = spreads[0] + spreads[1] + spreads[2] - spreads[axis]
        for index in sums.members[axis, : sizes[axis]]:
            squares = (slices[SQUARES, axis, index] - 2 * slices[CROSS, axis, index]) * per_cell
            slices[SCORE, axis, index] = squares - (slices[EFFECT, axis, index] + mean) ** 2 + others
    for variable in sums.members[VARIABLE, : sizes[VARIABLE]]:
        total += slices[SCORE, VARIABLE, variable]
    return max(0.0, total / float(sizes[VARIABLE]))


@vectorised
def total_contexts(sums: Sums) -> float:
    """Refresh the total of each context, and return the box's."""
    totals, whole = sums.slices[TOTAL, CONTEXT], 0.0
    totals.fill(0.0)
    for variable in sums.members[VARIABLE, : sums.sizes[VARIABLE]]:
        face = sums.by_variable[variable]
        for context in range(len(face)):
            totals[context] += face[context]
            whole += face[context]
    return whole


@vectorised
def find_effects(sums: Sums, volume: int, mean: float) -> tuple[float, float, float]:
    """Refresh the effects, which are zero outside the box. Return each axis's mean squared effect."""
    spreads = (0.0, 0.0, 0.0)
    for axis in range(3):
        totals, effects, inside = sums.slices[TOTAL, axis], sums.slices[EFFECT, axis], sums.inside[axis]
        per_cell, squares = sums.sizes[axis] / volume, 0.0
        for index in range(sums.lengths[axis]):
            effects[index] = (totals[index] * per_cell - mean) * inside[index]
            squares += effects[index] * effects[index]
            sums.slices[CROSS, axis, index] = 0.0
        spreads = (spreads[1], spreads[2], squares / sums.sizes[axis])
    return spreads


@vectorised
def cross_effects(sums: Sums, face: Floats, down: int, across: int) -> None:
    """Add to each slice on a face's two axes its cells times the effects of the other axis."""
    first, end = sums.members[across, 0], sums.members[across, sums.sizes[across] - 1] + 1
    effects, crosses = sums.slices[EFFECT, across, first:end], sums.slices[CROSS, across, first:end]
    for row in sums.members[down, : sums.sizes[down]]:
        cells, effect, cross = face[row, first:end], sums.slices[EFFECT, down, row], 0.0
        for column in range(len(cells)):
            cross += cells[column] * effects[column]
            crosses[column] += cells[column] * effect
        sums.slices[CROSS, down, row] += cross


@lean
def list_fitting(values: Floats, sums: Sums, axis: int, limit: float) -> int:
    """List as moving the outside slices that score at most `limit`, and count them.

    An outside slice has its own mean, and the box's effects on the other two axes.
    """
    if axis == CONTEXT:
        score_every_context(values, sums)
    count = 0
    for index in range(sums.lengths[axis]):
        if sums.inside[axis, index]:
            continue
        if (
            sums.slices[SCORE, axis, index] <= limit
            if axis == CONTEXT
            else fits(values, sums, axis, index, limit)
        ):
            sums.members[MOVING, count] = index
            count += 1
    return count


@lean
def fits(values: Floats, sums: Sums, axis: int, index: int, limit: float) -> bool:
    """Whether an observation or a variable scores at most `limit`. Most fail on their first few series."""
    other, effects = OBSERVATION + VARIABLE - axis, sums.slices[EFFECT]
    contexts = sums.members[CONTEXT, : sums.sizes[CONTEXT]]
    allowed = limit * sums.sizes[other] * len(contexts)
    total = squares = cells = 0.0
    for member in sums.members[other, : sums.sizes[other]]:
        series = values[index, member] if axis == OBSERVATION else values[member, index]
        more_total, more_squares = sum_residuals(series, contexts, effects[CONTEXT], effects[other, member])
        total, squares, cells = total + more_total, squares + more_squares, cells + len(contexts)
        if squares - total * total / cells > allowed:
            return False
    return True


@vectorised
def sum_residuals(series: Floats, contexts: Indices, effects: Floats, offset: float) -> tuple[float, float]:
    total = squares = 0.0
    for place in range(len(contexts)):
        residual = series[contexts[place]] - effects[contexts[place]] - offset
        total += residual
        squares += residual * residual
    return total, squares


@vectorised
def score_every_context(values: Floats, sums: Sums) -> None:
    """Score members and outsiders alike, which keeps the inner loop dense."""
    effects, totals, scores = sums.slices[EFFECT], sums.slices[CROSS, CONTEXT], sums.slices[SCORE, CONTEXT]
    totals.fill(0.0)
    scores.fill(0.0)
    for observation in sums.members[OBSERVATION, : sums.sizes[OBSERVATION]]:
        for variable in sums.members[VARIABLE, : sums.sizes[VARIABLE]]:
            series = values[observation, variable]
            offset = effects[OBSERVATION, observation] + effects[VARIABLE, variable]
            for context in range(len(series)):
                totals[context] += series[context] - offset
                scores[context] += (series[context] - offset) ** 2
    cells = sums.sizes[OBSERVATION] * sums.sizes[VARIABLE]
    for context in range(sums.lengths[CONTEXT]):
        scores[context] = scores[context] / cells - (totals[context] / cells) ** 2

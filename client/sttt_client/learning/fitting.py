"""Fits the network of `engine/network.py` to examples, in floating point, by AdamW.

A position touches only a few dozen rows of the first layer, so plain compiled loops over one
example at a time beat dense matrices. Each thread adds up the gradient of its share of a batch.
The uncertainty and the order of moves only guide a search, so their errors do not reach the layers
that make the value.
"""

from concurrent.futures import Executor
from itertools import accumulate
from math import exp, prod, sqrt

import numpy as np

from ..engine.evaluation import list_rows
from ..engine.features import BITS, FEATURES, MOVE_FEATURES, SCORE_ROWS, Array
from ..engine.network import (
    FIRST_UNITS,
    PAIRS,
    SCALES,
    SECOND_UNITS,
    UNCERTAINTY_BIAS,
    Network,
    aligned,
    make_network,
)
from ..engine.ordering import move_features
from ..engine.state import (
    MARKS,
    PLAYABLE,
    RULES,
    SIDE,
    WON,
    State,
    compiled_loosely,
    free_cells,
    inlined,
)
from .selfplay import Examples

_MOMENTUM, _SMOOTHING, _DECAY = 0.9, 0.995, 0.02
_LARGEST_WEIGHT = 4.0  # so that no sum overflows as an integer
_MOST_ROWS = 2 + 9 + 9 + 81
_ERROR_SAMPLE = 30_000

_UNITS = 3, SECOND_UNITS
_SHAPES = (FEATURES, FIRST_UNITS), (*_UNITS, PAIRS), _UNITS, _UNITS, _UNITS, (MOVE_FEATURES,)
_STARTS = list(accumulate(map(prod, _SHAPES), initial=0))
_GUIDES = _STARTS[-3]  # where the uncertainty and the order of moves begin
_GUIDES_RATE = 0.02
Layers = tuple[Array, ...]

# The eight turns and reflections: where each cell comes from and goes, and what a set becomes.
_GRID = np.arange(9).reshape(3, 3)
_SOURCES = np.array([np.rot90(grid, n).ravel() for grid in (_GRID, _GRID.T) for n in range(4)])
_TARGETS = np.argsort(_SOURCES)
_IMAGES = np.ascontiguousarray((BITS[:, _SOURCES] @ 2 ** np.arange(9)).T, np.int16)


class Model:
    """Starts from `network`, or else from random weights. All of them are one flat array."""

    def __init__(self, seed: int, network: Network | None = None, threads: int = 1) -> None:
        self._random = np.random.default_rng(seed)
        self._weights, self._means, self._squares = aligned((3, _STARTS[-1]), np.float32)
        self._gradients = aligned((threads, _STARTS[-1]), np.float32)
        self._steps = 0
        start = _unpack(network) if network else _random_layers(self._random)
        for layer, values in zip(_layers(self._weights), start, strict=True):
            layer[...] = values

    def network(self) -> Network:
        """The weights rounded to integers, for the search."""
        first, second, *others = (
            np.rint(layer * scale)
            for layer, scale in zip(_layers(self._weights), SCALES, strict=True)
        )
        second = second.reshape(3, SECOND_UNITS, PAIRS // 2, 2).transpose(0, 2, 1, 3)
        return make_network(first, second, *others)

    def error(self, examples: Examples) -> float:
        """The root mean square, from a sample: only one thread works on it."""
        count = len(examples.value)
        unturned = np.arange(0, count, 1 + count // _ERROR_SAMPLE) * 8
        unused = _layers(np.zeros_like(self._weights))
        total = _add_gradients(_layers(self._weights), examples, unturned, unused)
        return sqrt(total / len(unturned))

    def learn(
        self, pool: Executor, examples: Examples, batch: int, rate: float, step_size: float
    ) -> None:
        """One step, on examples drawn at random and each turned or reflected at random.

        `rate` is for the value's weights. `step_size`, from 0 to 1, scales the step of all.
        """
        threads, weights = len(self._gradients), _layers(self._weights)
        drawn = self._random.integers(8 * len(examples.value), size=(threads, 1 + batch // threads))
        self._steps += 1
        step_size *= sqrt(1 - _SMOOTHING**self._steps)

        def add_gradients(thread: int) -> None:
            _add_gradients(weights, examples, drawn[thread], _layers(self._gradients[thread]))

        def descend(thread: int) -> None:
            start, end = (len(self._weights) * n // threads for n in (thread, thread + 1))
            parts = (array[start:end] for array in (self._weights, self._means, self._squares))
            _descend(tuple(parts), self._gradients, start, 1 / drawn.size, rate, step_size)

        for work in (add_gradients, descend):
            list(pool.map(work, range(threads)))


def _layers(flat: Array) -> Layers:
    return tuple(map(np.reshape, np.split(flat, _STARTS[1:-1]), _SHAPES))


def _random_layers(random: np.random.Generator) -> list[Array]:
    first, second, bias, output = (random.standard_normal(shape) * 0.1 for shape in _SHAPES[:4])
    first *= 0.15
    first[SCORE_ROWS:] += 0.4  # one of these is always active, so they serve as the bias
    return [first, second, np.abs(bias), output, *map(np.zeros, _SHAPES[4:])]


def _unpack(network: Network) -> list[Array]:
    second = network.second.transpose(0, 2, 1, 3).reshape(_SHAPES[1])
    layers = network._replace(second=second)
    return [layer / scale for layer, scale in zip(layers, SCALES, strict=True)]


@inlined
def _turn(source: Array, symmetry: int, state: State) -> None:
    for board in range(9):
        for marks in (MARKS, MARKS + 9):
            state[marks + board] = _IMAGES[symmetry, source[marks + _SOURCES[symmetry, board]]]
    for boards in range(WON, PLAYABLE + 1):
        state[boards] = _IMAGES[symmetry, source[boards]]
    state[SIDE], state[RULES] = source[SIDE], source[RULES]


@inlined
def _turn_move(move: int, symmetry: int) -> int:
    turned: int = _TARGETS[symmetry, move // 9] * 9 + _TARGETS[symmetry, move % 9]
    return turned


@compiled_loosely
def _add_gradients(weights: Layers, examples: Examples, drawn: Array, gradients: Layers) -> float:
    """Each of `drawn` is 8 times an example's index, plus a symmetry. Returns the squared error."""
    first_weights, second_weights, bias, output_weights, uncertainty, ordering = weights
    at_first_weights, at_second_weights, at_bias, at_output_weights = gradients[:4]
    at_uncertainty, at_ordering = gradients[4:]
    chances = np.zeros(81)
    state, rows = np.zeros(RULES + 1, np.int64), np.zeros(_MOST_ROWS, np.uint32)
    first, at_first = np.zeros(FIRST_UNITS, np.float32), np.zeros(FIRST_UNITS, np.float32)
    pairs, at_pairs = np.zeros(PAIRS, np.float32), np.zeros(PAIRS, np.float32)
    second, zero, one = np.zeros(SECOND_UNITS, np.float32), np.float32(0), np.float32(1)
    squared_error = 0.0
    for draw in drawn:
        _turn(examples.state[draw // 8], draw % 8, state)
        count, rules = list_rows(state, rows), state[RULES]

        first[:] = 0
        for n in range(count):
            _add(first, first_weights[rows[n]], one)
        for i in range(FIRST_UNITS):
            first[i] = min(max(first[i], zero), one)
        for i in range(PAIRS):
            pairs[i], at_pairs[i] = first[i] * first[PAIRS + i], 0
        for unit in range(SECOND_UNITS):
            second[unit] = max(_dot(pairs, second_weights[rules, unit]) + bias[rules, unit], zero)
        output = _dot(second, output_weights[rules])
        shrink = 1 / sqrt(1 + output * output)
        error = output * shrink - examples.value[draw // 8]
        squared_error += error * error

        _add_uncertainty_gradient(uncertainty[rules], second, abs(error), at_uncertainty[rules])
        if examples.value[draw // 8] > -1:  # in a lost position no move is the best
            best = _turn_move(examples.move[draw // 8], draw % 8)
            _add_ordering_gradient(ordering, state, best, chances, at_ordering)

        at_output = np.float32(error * shrink**3)
        _add(at_output_weights[rules], second, at_output)
        for unit in range(SECOND_UNITS):
            if second[unit] > 0:
                at_unit = at_output * output_weights[rules, unit]
                at_bias[rules, unit] += at_unit
                _add(at_second_weights[rules, unit], pairs, at_unit)
                _add(at_pairs, second_weights[rules, unit], at_unit)
        for i in range(PAIRS):
            a, b = first[i], first[PAIRS + i]
            at_first[i] = at_pairs[i] * b if (a > 0) & (a < 1) else zero
            at_first[PAIRS + i] = at_pairs[i] * a if (b > 0) & (b < 1) else zero
        for n in range(count):
            _add(at_first_weights[rows[n]], at_first, one)
    return squared_error


@inlined
def _add_uncertainty_gradient(weights: Array, second: Array, error: float, at: Array) -> None:
    """Of the squared difference from `error`, which counts for more where it should be small."""
    output = _dot(second, weights) + UNCERTAINTY_BIAS
    shrink = 1 / sqrt(1 + output * output)
    uncertainty = (1 + output * shrink) / 2
    _add(at, second, np.float32((uncertainty - error) * shrink**3 / (uncertainty + 0.05)))


@inlined
def _add_ordering_gradient(
    weights: Array, state: State, best: int, chances: Array, at: Array
) -> None:
    """Of the cross-entropy between the moves' softmax and the best move."""
    chances[:] = 0
    for board in range(9):
        for cell in range(9):
            if state[PLAYABLE] >> board & free_cells(state, board) >> cell & 1:
                a, b, c, d = move_features(state, board, cell)
                chances[board * 9 + cell] = exp(weights[a] + weights[b] + weights[c] + weights[d])
    whole = chances.sum()
    for move in range(81):
        if chances[move]:
            for feature in move_features(state, move // 9, move % 9):
                at[feature] += chances[move] / whole - (move == best)


@inlined
def _add(target: Array, source: Array, times: np.float32) -> None:
    for i in range(len(target)):
        target[i] += source[i] * times


@compiled_loosely
def _dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@compiled_loosely
def _descend(
    parts: Layers, gradients: Array, start: int, share: float, rate: float, step_size: float
) -> None:
    """A step of AdamW for the weights from `start` on. It leaves their gradients at zero."""
    weights, means, squares = parts
    total = gradients[0, start : start + len(weights)]
    for thread in range(1, len(gradients)):
        other = gradients[thread, start : start + len(weights)]
        _add(total, other, np.float32(1))
        other[:] = 0
    for i in range(len(weights)):
        # The tiny addition keeps idle weights' averages out of the slow subnormal floats.
        gradient, total[i] = total[i] * share + 1e-15, 0
        means[i] += (1 - _MOMENTUM) * (gradient - means[i])
        squares[i] += (1 - _SMOOTHING) * (gradient * gradient - squares[i])
        step = means[i] / (np.sqrt(squares[i]) + np.float32(1e-8)) + _DECAY * weights[i]
        step *= step_size * (rate if start + i < _GUIDES else _GUIDES_RATE)
        weights[i] = min(max(weights[i] - step, -_LARGEST_WEIGHT), _LARGEST_WEIGHT)

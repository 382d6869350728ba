"""The network's weights, as the integers that the search computes with.

first  = clamp(sum of the active features' rows, 0, 1)      256 units
pairs  = first[:128] * first[128:]
second = max(0, pairs @ weights + bias)                     32 units for each rule set
value  = squash(second @ weights)                           -1 to 1, for the side to move
uncertainty = (1 + squash(second @ weights - 1)) / 2        the value's expected error

Here squash(x) is x / sqrt(1 + x ** 2). Beside these stand the weights of `ordering.py`.
"""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ..files import BadFile, explained, replacing
from .features import FEATURES, MOVE_FEATURES, Array

WEIGHTS = Path(__file__).with_name("master.npz")
FIRST_UNITS, PAIRS, SECOND_UNITS = 256, 128, 32
UNCERTAINTY_BIAS = -1.0

# What 1.0 is in each layer's integers, and the shifts that keep products inside their lanes.
FIRST_ONE = 255
PAIR_SHIFT, SECOND_SHIFT = 2, 13
_SECOND_WEIGHT_ONE, WEIGHT_ONE = 512, 1024
_SECOND_ONE = FIRST_ONE**2 / 2**PAIR_SHIFT * _SECOND_WEIGHT_ONE
OUTPUT_ONE = _SECOND_ONE / 2**SECOND_SHIFT * WEIGHT_ONE
SCALES = (FIRST_ONE, _SECOND_WEIGHT_ONE, _SECOND_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE)

_CACHE_LINE = 64


class Network(NamedTuple):
    first: Array
    second: Array  # by rule set, two inputs at a time, unit, and which of the two
    bias: Array
    output: Array
    uncertainty: Array
    ordering: Array


_LAYOUT = (
    ((FEATURES, FIRST_UNITS), np.int16),
    ((3, PAIRS // 2, SECOND_UNITS, 2), np.int16),
    ((3, SECOND_UNITS), np.int32),
    ((3, SECOND_UNITS), np.int32),
    ((3, SECOND_UNITS), np.int32),
    ((MOVE_FEATURES,), np.int16),
)
# Release 2's files lack these. Zeros make all values equally uncertain, and all moves alike.
_BLANK = {"uncertainty": np.zeros((3, SECOND_UNITS)), "ordering": np.zeros(MOVE_FEATURES)}


def make_network(*layers: Array) -> Network:
    """Checks the shapes, because compiled code does not."""
    network = Network(*(aligned(shape, kind) for shape, kind in _LAYOUT))
    for name, target, layer in zip(Network._fields, network, layers, strict=True):
        if layer.shape != target.shape:
            raise ValueError(f"the layer `{name}` has the shape {layer.shape}, not {target.shape}")
        target[...] = layer
    return network


def load_network(path: Path) -> Network:
    """Raises BadFile."""
    try:
        with explained(f"read {path}"), np.load(path) as file:
            layers = _BLANK | dict(file)
            return make_network(*(layers[name] for name in Network._fields))
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error):
        raise BadFile(f"{path} does not hold the weights of house:master's network") from None


@cache
def shipped_network() -> Network:
    return load_network(WEIGHTS)


def save_network(network: Network, path: Path) -> None:
    with explained(f"write {path}"), replacing(path) as file:
        np.savez_compressed(file, **network._asdict())


def aligned(shape: tuple[int, ...], kind: type[np.number]) -> Array:
    """Zeros that begin on a cache line: a vector that straddles two loads at half the speed."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(kind).reshape(shape)

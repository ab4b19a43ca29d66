"""The random numbers of the next steps. Drawn in bulk, they cost next to nothing."""

import math
from typing import NamedTuple

import numpy as np
from numpy import int64, uint64

from sarsa_tui.agents.bits import GOLDEN, MOVE, NOISE, ONE, RESTART, Bits, Index, draw, scramble
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.compiling import SCRATCH_LENGTH, inlined, out_of_line, rarely

PLACE = uint64(SCRATCH_LENGTH - 1)  # a step's numbers are at its number & PLACE


class Chance(NamedTuple):
    key: Bits
    move: Ints  # for the outcome, and the next action
    restart: Ints  # for the start of an episode, and its first action
    noise: Floats  # standard normal


@inlined
def draw_ahead(chance: Chance, number: Index, wanted: Index, with_noise: bool) -> Index:
    """For about so many steps from this one on. Returns the first step that is not covered."""
    first = number & PLACE
    end = min(first + wanted, PLACE + ONE)
    for place in range(first, end):
        chance.move[place] = draw(chance.key, number - first + place, MOVE)
        chance.restart[place] = draw(chance.key, number - first + place, RESTART)
    if with_noise:
        for place in range(first, end):
            chance.noise[place] = gaussian(draw(chance.key, number - first + place, NOISE))
    return number - first + end


def _ziggurat() -> Floats:
    """The half-widths of 256 layers of equal area under exp(−x²/2) (Marsaglia and Tsang, 2000)."""
    area = _TAIL * math.exp(-(_TAIL**2) / 2) + math.sqrt(math.pi / 2) * math.erfc(_TAIL / 2**0.5)
    widths = [area / math.exp(-(_TAIL**2) / 2), _TAIL]
    while len(widths) < 256:
        widths.append(
            math.sqrt(-2 * math.log(area / widths[-1] + math.exp(-(widths[-1] ** 2) / 2)))
        )
    return np.array([*widths, 0])


_TAIL = 3.6541528853610088  # where the lowest layer's tail begins
_WIDTHS = _ziggurat()
_HEIGHTS = np.exp(-(_WIDTHS**2) / 2)


@inlined
def gaussian(bits: Bits) -> float:
    layer, x = _point(bits)
    return _gaussian_at_edge(bits) if rarely(abs(x) >= _WIDTHS[layer + ONE]) else x


@inlined
def _point(bits: Bits) -> tuple[Index, float]:
    layer = bits & uint64(255)
    return layer, (int64(bits) >> 11) * 2.0**-52 * _WIDTHS[layer]


@out_of_line
def _gaussian_at_edge(bits: Bits) -> float:
    """For the one point in seventy that may lie outside the curve."""
    while True:
        layer, x = _point(bits)
        if abs(x) < _WIDTHS[layer + ONE]:
            return x
        bits, uniform = _next_uniform(bits)
        while layer == 0:
            beyond = -math.log(uniform) / _TAIL
            bits, uniform = _next_uniform(bits)
            if -2 * math.log(uniform) > beyond * beyond:
                return math.copysign(_TAIL + beyond, x)
            bits, uniform = _next_uniform(bits)
        low, high = _HEIGHTS[layer], _HEIGHTS[layer + ONE]
        if low + uniform * (high - low) < math.exp(-x * x / 2):
            return x
        bits = scramble(bits + GOLDEN)


@inlined
def _next_uniform(bits: Bits) -> tuple[Bits, float]:
    bits = scramble(bits + GOLDEN)
    return bits, ((bits >> uint64(11)) + 0.5) * 2.0**-53

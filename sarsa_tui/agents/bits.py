"""Random bits.

Each draw is a hash of the seed and the step (SplitMix64). There is no generator state, so a run
gives the same bits however it is cut up.
"""

from typing import Any

from numpy import uint64

from sarsa_tui.compiling import inlined

# Both are uint64, which numba turns into a float if it ever meets a signed number.
Bits = Any
Index = Any

ONE, HALF_WIDTH, LOW_HALF = uint64(1), uint64(32), uint64(2**32 - 1)
GOLDEN = uint64(0x9E3779B97F4A7C15)
MOVE, NOISE, RESTART, _STREAMS = map(uint64, range(4))  # a step's independent draws


@inlined
def scramble(bits: Bits) -> Bits:
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@inlined
def draw(key: Bits, step: Index, stream: Index) -> Bits:
    return scramble(key + (step * _STREAMS + stream + ONE) * GOLDEN)


@inlined
def below(bits: Bits, count: Index) -> Index:
    """A uniform whole number below count, from the low half of the bits."""
    return ((bits & LOW_HALF) * uint64(count)) >> HALF_WIDTH

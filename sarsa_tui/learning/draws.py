"""A world made ready for sampling, and what is drawn from it: outcomes, starts and noise."""

import math
from functools import lru_cache

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import HALF_WIDTH, LOW_HALF, ONE, Bits
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.compiling import either, entry, inlined, out_of_line
from sarsa_tui.learning.layout import NONE, SLOT, Model
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World


@out_of_line
def gaussian(bits: Bits) -> float:
    radius = math.sqrt(-2 * math.log(((bits >> HALF_WIDTH) + 0.5) / 2**32))
    return radius * math.cos(2 * math.pi * (bits & LOW_HALF) / 2**32)


@inlined
def draw_outcome(model: Model, pair: Bits, bits: Bits) -> tuple[Bits, Bits]:
    """An outcome and its next state (NONE at an end), from the high half of the bits."""
    if model.width == 1:
        return pair, model.slots[pair].next_states & LOW_HALF
    if model.width:
        return _draw_among(model, pair * model.width, model.width, bits)
    first = uint64(model.first_slot[pair])
    return _draw_among(model, first, uint64(model.first_slot[pair + ONE]) - first, bits)


@inlined
def draw_start(model: Model, bits: Bits) -> Bits:
    first = uint64(model.first_slot[-2])
    return _draw_among(model, first, uint64(model.first_slot[-1]) - first, bits)[1]


@inlined
def _draw_among(model: Model, first: Bits, count: Bits, bits: Bits) -> tuple[Bits, Bits]:
    scaled = (bits >> HALF_WIDTH) * count
    slot = model.slots[first + (scaled >> HALF_WIDTH)]
    half = either((scaled & LOW_HALF) < slot.threshold, uint64(0), HALF_WIDTH)
    return (slot.outcomes >> half) & LOW_HALF, (slot.next_states >> half) & LOW_HALF


@lru_cache(maxsize=2)
def model_of(world: World, start: str) -> Model:
    chances = world.start_for(Settings(start=start))
    starts, outcomes = np.flatnonzero(chances), np.diff(world.first_outcome)
    # Padding every pair to one width saves a look-up that each step would have to wait for.
    width = outcomes.max() if outcomes.max() <= 3 * outcomes.mean() else 0
    counts = np.append(np.maximum(outcomes, width), len(starts))
    first_slot = np.append(0, np.cumsum(counts))
    padding = (first_slot[:-2] - world.first_outcome[:-1])[world.outcome_pair]
    own = np.append(np.arange(len(padding)) + padding, np.arange(*first_slot[-2:]))

    mass, (outcome, next_state) = np.zeros(first_slot[-1]), np.zeros((2, first_slot[-1]), uint64)
    mass[own] = np.append(world.probability, chances[starts])
    outcome[own] = np.arange(len(own))
    next_state[own] = np.append(np.where(world.ends, NONE, world.next_state), starts)
    mass *= np.repeat(counts, counts)
    alias = np.arange(len(mass))
    _fill_aliases(first_slot, mass >= 1, mass, alias)

    slots = np.empty(len(mass), SLOT)
    slots["threshold"] = (mass * 2**32).round()
    slots["outcomes"] = outcome | outcome[alias] << HALF_WIDTH
    slots["next_states"] = next_state | next_state[alias] << HALF_WIDTH
    reward = np.array(world.reward, float)
    noise = np.array(world.noise if world.noise.any() else [], float)
    return Model(first_slot.astype(np.uint32), uint64(width), slots, reward, noise)


@entry
def _fill_aliases(first_slot: Ints, heavy: Bools, mass: Floats, alias: Ints) -> None:
    """Walker's alias method: top each light slot up to 1 from a heavy one of the same pair."""
    for pair in range(len(first_slot) - 1):
        giver, end = first_slot[pair], first_slot[pair + 1]
        for light in range(giver, end):
            taker = light
            while not heavy[light] and giver < end:
                if heavy[giver]:
                    alias[taker] = giver
                    mass[giver] -= 1 - mass[taker]
                    if mass[giver] >= 1:
                        break
                    taker = giver
                giver += 1

"""A world made ready for sampling, and what is drawn from it: outcomes and starts."""

from functools import lru_cache

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import HALF_WIDTH, LOW_HALF, ONE, Bits, Index
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.compiling import either, entry, inlined, prefetch
from sarsa_tui.learning.layout import NONE, SLOT, Model
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

_CACHED_BYTES = 1 << 19


@inlined
def draw_outcome(model: Model, pair: Index, bits: Bits) -> tuple[Index, Index, Index]:
    """The outcome, its next state (NONE at an end) and its index in Model.reward.

    It takes the high half of the bits.
    """
    if model.width == 1:
        return pair, uint64(model.slots[pair].next_state), uint64(model.slots[pair].rewards)
    if model.width:
        return _draw_among(model, pair * model.width, model.width, bits)
    first = uint64(model.first_slot[pair])
    return _draw_among(model, first, uint64(model.first_slot[pair + ONE]) - first, bits)


@inlined
def draw_start(model: Model, bits: Bits) -> Index:
    if model.only_start != uint64(NONE):
        return model.only_start
    first = uint64(model.first_slot[-2])
    return _draw_among(model, first, uint64(model.first_slot[-1]) - first, bits)[1]


@inlined
def _draw_among(model: Model, first: Index, count: Index, bits: Bits) -> tuple[Index, Index, Index]:
    scaled = (bits >> HALF_WIDTH) * count
    place = first + (scaled >> HALF_WIDTH)
    slot = model.slots[place]
    is_alias = (scaled & LOW_HALF) >= slot.threshold
    next_state = either(is_alias, uint64(slot.alias_next_state), uint64(slot.next_state))
    side = uint64(is_alias)
    return uint64(model.outcomes[place, side]), next_state, uint64(slot.rewards) + side


@inlined
def prefetch_slots(model: Model, first_pair: Index) -> None:
    """Loads four cache lines of a state's slots, while the policy is still choosing its action."""
    for slot in (0, 4, 8, 12):
        prefetch(model.slots, first_pair * model.width + uint64(slot))


@lru_cache(maxsize=2)
def model_of(world: World, start: str) -> Model:
    chances = world.start_for(Settings(start=start))
    starts, counts = np.flatnonzero(chances), np.diff(world.first_outcome)
    # Padding every pair to one width saves a look-up that each step would have to wait for.
    width = counts.max() if counts.max() <= 3 * counts.mean() else 0
    counts = np.append(np.maximum(counts, width), len(starts))
    first_slot = np.append(0, np.cumsum(counts))
    padding = (first_slot[:-2] - world.first_outcome[:-1])[world.outcome_pair]
    own = np.append(np.arange(len(padding)) + padding, np.arange(*first_slot[-2:]))

    mass, outcome = np.zeros(first_slot[-1]), np.zeros(first_slot[-1], np.uint32)
    mass[own], outcome[own] = np.append(world.probability, chances[starts]), np.arange(len(own))
    mass *= np.repeat(counts, counts)
    alias = np.arange(len(mass))
    _fill_aliases(first_slot, mass >= 1, mass, alias)
    threshold = (mass * 2**32).round()
    # A full slot's threshold does not fit 32 bits, so it becomes its own alias.
    aliased = np.where(threshold >= 2**32, outcome, outcome[alias])

    next_state = np.append(np.where(world.ends, NONE, world.next_state), starts).astype(np.uint32)
    slots, outcomes = np.empty(len(mass), SLOT), np.column_stack([outcome, aliased])
    slots["threshold"] = threshold.clip(0, 2**32 - 1)
    slots["next_state"], slots["alias_next_state"] = next_state[outcome], next_state[aliased]
    slots["rewards"], reward, noise = _reward_table(world, outcomes)
    return Model(
        first_slot.astype(np.uint32), uint64(width), slots, outcomes, reward, noise,
        uint64(starts[0] if len(starts) == 1 else NONE), slots.nbytes > _CACHED_BYTES,
    )  # fmt: skip


def _reward_table(world: World, outcomes: Ints) -> tuple[Ints, Floats, Floats]:
    """Where each slot's two rewards are, the rewards, and their noise."""
    distinct, outcomes = np.unique(world.reward), outcomes.clip(max=len(world.reward) - 1)
    if len(distinct) ** 2 < len(outcomes) and not world.noise.any():
        own, alias = np.searchsorted(distinct, world.reward)[outcomes].T
        every_two = np.stack(np.meshgrid(distinct, distinct, indexing="ij"), axis=-1)
        return 2 * (own * len(distinct) + alias), every_two.ravel(), np.zeros(0)
    noise = world.noise[outcomes].ravel() if world.noise.any() else np.zeros(0)
    return 2 * np.arange(len(outcomes)), world.reward[outcomes].ravel(), noise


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

"""Plain SARSA as a jitted JAX scan that keeps no statistics, for comparison.

It is as fast as we could make it: float32, random numbers made in bulk outside the scan, dense
padded tables, and ties left to argmax.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

CHUNK = 1 << 14


def dense_table(world):
    """Cumulative probability, next state (−1 at an end) and reward, by state, action, outcome."""
    actions, width = int(world.action_counts.max()), int(np.diff(world.first_outcome).max())
    assert actions * world.n_states == world.n_pairs, "the peer needs equal action counts"
    pair = world.outcome_pair
    outcome = np.arange(len(pair)) - world.first_outcome[pair]
    table = np.zeros((world.n_pairs, 3, width), np.float32)
    table[pair, 0, outcome] = world.probability
    table[pair, 1, outcome] = np.where(world.ends, -1, world.next_state)
    table[pair, 2, outcome] = world.reward
    table[:, 0] = np.cumsum(table[:, 0], axis=1)
    return jnp.asarray(table.reshape(-1, actions, 3, width))


def learner(world, settings):
    """A jitted function from a key and a number of chunks to the final table."""
    table = dense_table(world)
    states, actions, _, width = table.shape
    starts = jnp.asarray(np.flatnonzero(world.start_for(settings)), jnp.int32)

    def policy(row):
        if settings.policy == "softmax":
            return jax.nn.softmax(settings.beta * row)
        greedy = jnp.arange(actions) == jnp.argmax(row)
        return settings.epsilon / actions + (1 - settings.epsilon) * greedy

    def step(carry, chance):
        q, state, action = carry
        for_outcome, for_action, restart, any_action = chance
        cumulative, targets, rewards = table[state, action]
        outcome = jnp.sum(cumulative[:-1] <= for_outcome) if width > 1 else 0
        ends = targets[outcome] < 0
        next_state = jnp.where(ends, restart, targets[outcome].astype(jnp.int32))
        row = q[next_state]
        if settings.policy == "softmax":
            next_action = jnp.sum(jnp.cumsum(policy(row))[:-1] <= for_action)
        else:
            next_action = jnp.where(for_action < settings.epsilon, any_action, jnp.argmax(row))
        value = {
            "sarsa": lambda: row[next_action],
            "expected-sarsa": lambda: policy(row) @ row,
            "q-learning": lambda: row[jnp.argmax(row)],  # row.max() is ten times slower
        }[settings.algorithm]()
        target = rewards[outcome] + settings.gamma * jnp.where(ends, 0, value)
        q = q.at[state, action].add(
            settings.eta * (target - q[state, action]), mode="promise_in_bounds"
        )
        return (q, next_state, next_action), None

    @partial(jax.jit, static_argnums=1)
    def learn(key, chunks):
        def chunk(carry, key):
            bits = jax.random.bits(key, (2, CHUNK))
            uniform = (bits >> 8).astype(jnp.float32) / (1 << 24)
            spare = (bits & 0xFFFF).astype(jnp.int32)
            chance = uniform[0], uniform[1], starts[spare[0] % len(starts)], spare[1] % actions
            return jax.lax.scan(step, carry, chance)[0], None

        first = jnp.zeros((states, actions)), starts[0], jnp.int32(0)
        return jax.lax.scan(chunk, first, jax.random.split(key, chunks))[0][0]

    return learn

"""The predictions as dense textbook formulas, for small worlds in which every pair is reached."""

from types import SimpleNamespace

import numpy as np
from scipy.linalg import solve_continuous_lyapunov

from sarsa_tui.theory.bellman import state_values


def dense_prediction(world, settings, q):
    n, state, gamma = world.n_pairs, world.pair_state, settings.gamma
    policy = settings.behaviour.probabilities
    pi, value = policy(world, settings, q), state_values(world, settings, q)
    nudges = 1e-4 * np.eye(n)

    def slopes(function, at=q):
        return (function(world, settings, at + nudges) - function(world, settings, at - nudges)).T

    p, k, with_next, v = np.zeros((n, world.n_states)), *np.zeros((2, n, n)), np.zeros(n)
    for outcome, x in enumerate(world.outcome_pair):
        chance, after = world.probability[outcome], world.next_state[outcome]
        if world.ends[outcome]:
            following, target = world.start_for(settings)[state] * pi, 0
        else:
            following = (state == after) * pi
            target = q if settings.algorithm == "sarsa" else value[after]
            p[x, after] += chance
        delta = world.reward[outcome] + gamma * target - q[x]
        k[x] += chance * following
        with_next[x] += chance * following * delta
        v[x] += chance * np.sum(following * (delta**2 + world.noise[outcome] ** 2))

    d = np.linalg.solve((np.eye(n) - k + 1).T, np.ones(n))
    j = gamma * p @ slopes(state_values) / 2e-4 - np.eye(n)
    cov = solve_continuous_lyapunov(d[:, None] * j, -settings.eta * np.diag(d * v))
    bends = [slopes(state_values, q + e) - slopes(state_values, q - e) for e in nudges]
    bias = np.einsum("asb,ab->s", np.array(bends) / 4e-8, cov) / 2
    z = np.linalg.inv(np.eye(n) - k + d)
    lingering = cov @ (slopes(policy) / 2e-4).T * d / pi
    path = settings.eta * d[:, None] * with_next
    pushes = [gamma * p @ bias, *(np.diag(j @ w @ z) / d for w in (lingering, path))]
    shifts = [np.linalg.solve(-j, push) for push in pushes]
    return SimpleNamespace(d=d, v=v, cov=cov, bias=bias, shifts=shifts)

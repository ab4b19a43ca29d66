"""Each rule in plain Python, straight from its definition, sharing no code with the product.

An episode is a list of (pair, reward), and the pair that follows a cut (None after an end).
"""

from collections import defaultdict


def one_step(q, episodes, eta, gamma, value_of):
    for steps, last in episodes:
        following = [pair for pair, _ in steps[1:]] + [last]
        for (pair, reward), next_pair in zip(steps, following, strict=True):
            ahead = 0 if next_pair is None else value_of(next_pair)
            q[pair] += eta * (reward + gamma * ahead - q[pair])


def sarsa_lambda(q, episodes, eta, gamma, lam, accumulates):
    for steps, last in episodes:
        z = defaultdict(float)
        following = [pair for pair, _ in steps[1:]] + [last]
        for (pair, reward), next_pair in zip(steps, following, strict=True):
            delta = reward + gamma * (0 if next_pair is None else q[next_pair]) - q[pair]
            z[pair] = z[pair] + 1 if accumulates else 1
            for other in z:
                q[other] += eta * delta * z[other]
                z[other] *= gamma * lam


def n_step_sarsa(q, episodes, eta, gamma, n):
    for steps, last in episodes:
        pairs = [pair for pair, _ in steps] + [last]
        for t in range(len(steps)):
            reached = min(t + n, len(steps))
            target = sum(gamma ** (k - t) * steps[k][1] for k in range(t, reached))
            if pairs[reached] is not None:
                target += gamma ** (reached - t) * q[pairs[reached]]
            q[pairs[t]] += eta * (target - q[pairs[t]])


def double_q(q, episodes, eta, gamma, coins, actions_beside):
    tables = [list(q), list(q)]
    for steps, last in episodes:
        following = [pair for pair, _ in steps[1:]] + [last]
        for (pair, reward), next_pair in zip(steps, following, strict=True):
            own, other = tables if next(coins) == 0 else tables[::-1]
            ahead = 0
            if next_pair is not None:
                ahead = other[max(actions_beside(next_pair), key=own.__getitem__)]
            own[pair] += eta * (reward + gamma * ahead - own[pair])
    return tables


def episodes_of(path):
    """From the records of Moment.path, which must end with an episode."""
    episodes, steps = [], []
    for step in path:
        steps.append((int(step["pair"]), float(step["reward"])))
        if step["restarts"]:
            is_cut = step["next_pair"] < 2**32 - 1
            episodes.append((steps, int(step["next_pair"]) if is_cut else None))
            steps = []
    assert not steps
    return episodes

"""What can be worked out without running the learner. `compute.compute_theory` is the way in.

The exact values Q°: `solve` decides which are finite, then uses `policy_iteration`,
`value_iteration` (large grids) or `newton` (smooth policies).

The predicted fluctuations: `predict` takes the learner near Q° from `linearised`, and from that
the `covariance` and the `shift`, all at η = 1. `rescale` turns them into those for any η.
"""

"""Experiments of many runs: sweeps over ranges of settings, and the stability limit."""

# The settings for which a sweep takes several values.
SWEPT = ("algorithm", "eta", "epsilon", "beta", "omega", "lam", "traces", "n_step")

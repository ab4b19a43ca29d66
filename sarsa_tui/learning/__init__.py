"""The learner: the compiled step loop, and the run that owns its state."""

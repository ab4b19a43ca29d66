"""Runs the learner, the report and the theory off the screen's thread."""

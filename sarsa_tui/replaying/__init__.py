"""Applying a rule to steps that were written down, and writing a run's steps down."""

"""Sweeps: many seeds over ranges of settings, on threads or on a cluster."""

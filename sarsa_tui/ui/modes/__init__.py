"""Driving, editing and the tour: each brings keys that take precedence while it lasts."""

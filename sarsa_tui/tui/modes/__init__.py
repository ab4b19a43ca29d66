"""Driving, editing and the tour: each brings keys that take precedence while it lasts."""

from sarsa_tui.tui.modes.base import Mode
from sarsa_tui.tui.modes.driving import Driving
from sarsa_tui.tui.modes.editing import Editing
from sarsa_tui.tui.modes.tour import Tour

MODES: dict[str, type[Mode]] = {mode.TITLE: mode for mode in (Driving, Editing, Tour)}

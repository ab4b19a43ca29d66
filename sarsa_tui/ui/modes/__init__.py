"""Driving, editing and the tour: each brings keys that take precedence while it lasts."""

from sarsa_tui.ui.modes.base import Mode
from sarsa_tui.ui.modes.driving import Driving
from sarsa_tui.ui.modes.editing import Editing
from sarsa_tui.ui.modes.tour import Tour

MODES: dict[str, type[Mode]] = {mode.TITLE: mode for mode in (Driving, Editing, Tour)}

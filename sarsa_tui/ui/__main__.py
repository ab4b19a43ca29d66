"""Starts the app while the command line still opens the old one."""

import sys

from sarsa_tui.learning.opening import open_run
from sarsa_tui.ui.app import SarsaApp
from sarsa_tui.ui.launch import launch

launch(SarsaApp(open_run(*sys.argv[1:] or ["slippery-4x3"])))

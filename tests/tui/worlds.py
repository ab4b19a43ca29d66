"""Runs for the tests of the Lab, whose right pictures can be worked out by hand."""

import numpy as np

from sarsa_tui.learning.opening import open_run
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Settings
from tests.support import world_of


def chain(**settings):
    """Five states. Going on mostly pays only at the far end; going back pays a little at once."""
    rows = []
    for state in range(1, 6):
        here, ahead, prize = f"s{state}", f"s{min(state + 1, 5)}", 10 if state == 5 else 0
        rows += [(here, "on", ahead, 0.8, prize), (here, "on", "s1", 0.2, 2)]
        rows += [(here, "back", "s1", 0.8, 2), (here, "back", ahead, 0.2, prize)]
    return Run(world_of(*rows), Settings(**{"gamma": 0.9, "eta": 0.05, "epsilon": 0.2} | settings))


def numbered(name, **options):
    """Each value is its pair's number plus 100, so it can be found on the screen."""
    run = open_run(name, **options)
    return Run(run.world, run.settings, q=100.0 + np.arange(run.world.n_pairs))


def field(folder, side):
    path = folder / "field.txt"
    path.write_text(
        "\n".join(["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"])
    )
    return open_run(str(path))


def style_at(user, x, y):
    return next(iter(user.strips[y].crop(x, x + 1))).style


async def tooltip_at(user, x, y):
    await user.pilot.hover(offset=(x, y))
    return str(user.app.screen.get_widget_at(x, y)[0].tooltip)

"""The way into the theory: Q° and the predictions, as far as a job can afford them."""

from collections.abc import Callable

from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World


def compute_theory(
    world: World,
    settings: Settings,
    *,
    steps: int | None = None,
    predictions: bool = True,
    progress: Callable[[int, int, str], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Theory:
    # scipy loads here, so that the first frame does not wait for it.
    from sarsa_tui.theory.predict import predict
    from sarsa_tui.theory.solve import solve

    theory = solve(world, settings)
    if not predictions:
        return theory
    return predict(world, settings, theory, cancelled or (lambda: False))

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib import rcParams
from matplotlib.colors import to_rgb
from matplotlib.quiver import Quiver

import sarsa_tui
from sarsa_tui.cli import commands
from sarsa_tui.experiments.limit.search import LimitSearch
from sarsa_tui.plots.saving import picture
from tests.benchmarks.generated import field, tangle
from tests.support import world_of


def report_of(world, steps):
    run = sarsa_tui.Run(world)
    run.advance(steps)
    return sarsa_tui.report(run)


@pytest.fixture(scope="module")
def slippery():
    return sarsa_tui.run("slippery-4x3", steps=3e6)


@pytest.mark.parametrize("world", ["slippery-4x3", "cliff", "four-rooms", "linear-track"])
def test_the_diagonal_parts_the_verdicts(world):
    report = sarsa_tui.run(world, steps=3e6)
    points = {it.get_label(): it.get_offsets() for it in report.plot("gaps").axes[0].collections}
    for verdict in ("stable", "unstable"):
        fluctuations, gaps = np.reshape(points.get(verdict, []), (-1, 2)).T
        assert len(gaps) == report.summary["verdicts"][verdict]
        assert ((fluctuations < gaps) == (verdict == "stable")).all()


def test_cells_have_their_arrow_and_a_grey_of_their_verdict(slippery):
    axes = slippery.plot("policy").axes[0]
    arrows = next(it for it in axes.collections if isinstance(it, Quiver))
    names = {(1, 0): "right", (-1, 0): "left", (0, 1): "down", (0, -1): "up"}
    drawn = {
        f"{round(y + v / 2)},{round(x + u / 2)}": names[np.sign(u), np.sign(v)]
        for x, y, u, v in zip(arrows.X, arrows.Y, arrows.U, arrows.V, strict=True)
    }
    assert drawn == dict(zip(slippery.state_names, slippery.states["best"], strict=True))
    greys = axes.images[0].get_array()[..., :3] @ [0.3, 0.59, 0.11]
    greys = greys[*slippery.world.cells[:9].T]
    is_stable = slippery.states["verdict"] == "stable"
    assert greys[is_stable].min() > greys[~is_stable].max() + 0.3


def test_the_bands_are_the_mean_and_sigma_of_the_named_state(slippery):
    axes = slippery.plot("history", "2,2").axes[0]
    pair = slippery.world.pair("2,2", "left")
    mean, sigma = slippery.pairs["mean"][pair], slippery.pairs["sigma"][pair]
    band = next(it for it in axes.collections if it.get_alpha())
    heights = band.get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((mean - sigma, mean + sigma))
    assert to_rgb(axes.lines[0].get_color()) == tuple(band.get_facecolor()[0, :3])
    assert axes.lines[0].get_ydata()[-1] == slippery.run.q[pair]


def test_the_curve_of_a_short_run_has_each_return():
    run = sarsa_tui.open_run("cliff")
    run.advance(episodes=20)
    assert (run.plot("curve").axes[0].lines[0].get_ydata() == run.returns().mean_return).all()


def test_the_limit_is_drawn_where_the_curve_crosses_one_percent():
    limit = sarsa_tui.limit("bandit")
    curve, across, upright = limit.plot().axes[0].lines
    assert upright.get_xdata()[0] == limit.stable_below
    assert ((curve.get_ydata() < across.get_ydata()[0]) == (limit.etas < limit.stable_below)).all()


def test_names_stay_text():
    world = world_of(("$x^$", "_a", "end", 1, 1, 1), ("$x^$", r"$\frac$状", "end", 1, 0.5, 1))
    limit = LimitSearch(world, world.about.settings).run()
    drawn = picture(report_of(world, 1e5).plot(), ".svg").decode()
    assert all(name in drawn for name in ("$x^$", "<!-- _a -->", r"$\frac$"))
    assert "$x^$" in picture(limit.plot(), ".svg").decode()
    assert rcParams["text.parse_math"]


@pytest.mark.parametrize(("world", "steps"), [(field(50), 1e5), (tangle(30), 0), (field(3), 3)])
def test_large_gridless_and_new_runs_are_drawn(world, steps):
    figure = report_of(world, steps).plot()
    assert len(figure.axes) == 4
    assert picture(figure, ".pdf").startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--plot a.gif", "must end in .png"),
        ("--plot a.png --state 9,9", "no state '9,9'"),
        ("--plot a.png --figure map", "one of policy"),
        ("--plot missing/a.png", "folder is missing"),
        ("--figure gaps", "give --plot"),
    ],
)
def test_bad_requests_are_refused_before_the_run(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(commands, ["run", "cliff", "--steps", "1e15", *words.split()])
    assert message in result.stderr


def test_run_draws_the_chosen_figure_and_still_prints(tmp_path):
    words = ["--plot", str(tmp_path / "q.svg"), "--figure", "history", "--state", "2,3"]
    result = CliRunner().invoke(commands, ["run", "cliff", "--steps", "1e4", *words])
    assert "Cliff walking" in result.stdout
    assert "State 2,3" in (tmp_path / "q.svg").read_text(encoding="utf-8")

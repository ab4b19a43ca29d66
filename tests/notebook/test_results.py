import inspect
import pydoc
import sys
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import sarsa_tui
from sarsa_tui import progress
from sarsa_tui.learning import loop
from sarsa_tui.settings import DECLARATIONS
from tests.benchmarks.generated import field

NAME = "<b>&$x$"
KINDS = ["report", "run", "solve", "limit", "sweep", "replay"]
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("worlds") / "a&b.csv"
    rows = [f"{NAME},{action},end,0.5,{r}" for action in ("<i>", "b") for r in (0, len(action))]
    path.write_text("\n".join(["state,action,next_state,probability,reward", *rows]))
    report, log = sarsa_tui.run(path, steps=1000), path.with_name("log.csv")
    sarsa_tui.save_log(report.run, log)
    return {
        "report": report,
        "run": report.run,
        "replay": sarsa_tui.replay(log, world=path),
        "solve": sarsa_tui.solve(path),
        "limit": sarsa_tui.limit(path, steps=1e7),
        "sweep": sarsa_tui.sweep(path, eta=[0.1, 0.2], steps=1e4),
    }


@pytest.mark.parametrize("kind", KINDS)
def test_results_show_the_same_table_as_text_and_as_html(results, kind):
    page, text = ElementTree.fromstring(results[kind]._repr_html_()), repr(results[kind])
    assert not page.findall(".//b") + page.findall(".//i")
    cells = [cell.text for cell in page.iter("td") if cell.text]
    assert cells
    assert all(cell in text for cell in cells)
    assert kind == "sweep" or NAME in cells


@pytest.mark.parametrize("kind", KINDS)
def test_every_documented_table_goes_to_pandas(results, kind):
    line = next(it for it in inspect.getdoc(results[kind].to_dict).splitlines() if kind in it)
    for name in line.split('"')[1::2]:
        frame = results[kind].to_pandas(name)
        assert len(frame)
        assert kind == "sweep" or name == "returns" or set(frame["state"]) == {NAME}


def test_a_large_result_shows_a_screenful():
    run = sarsa_tui.Run(field(40))
    for result in (run, sarsa_tui.report(run)):
        assert len(repr(result).splitlines()) < 30
        assert f"of {run.world.n_states:,} states" in repr(result)


def test_q_as_a_grid_has_the_published_values():
    grid = sarsa_tui.solve("slippery-4x3", epsilon=0).q_grid()
    nan = np.nan
    right = [[0.812, 0.868, 0.918, nan], [0.762, nan, 0.660, nan], [0.705, 0.655, 0.611, 0.388]]
    assert grid.shape == (3, 4, 4)
    np.testing.assert_allclose(grid.max(axis=2), right, atol=1e-3)


def test_actions_that_a_state_lacks_are_nan():
    report = sarsa_tui.run("max-bias", steps=1000)
    table, frame = report.q_table("mean"), report.to_pandas().set_index(["state", "action"])
    assert np.isfinite(table).sum(axis=1).tolist() == [2, 10]
    assert table[0, report.world.action_names.index("left")] == frame["mean"]["A", "left"]


def test_the_latest_updates_and_the_history_lead_to_the_table():
    run = sarsa_tui.open_run("cliff", eta=0.5)
    run.advance(300)
    updates, q = run.to_pandas("updates"), np.zeros(run.world.n_pairs)
    history = dict(zip(*run.q_history(), strict=True))
    assert updates["step"].tolist() == list(range(1, 301))
    for row in updates.itertuples():
        pair = run.world.pair(row.state, row.action)
        q[pair] += 0.5 * (row.target - q[pair])
        assert history.pop(row.step, q) == pytest.approx(q)
    assert not history
    assert q == pytest.approx(run.q)


def test_an_interrupted_call_leaves_a_run_that_goes_on(monkeypatch):
    def interrupting(*arguments):
        advance(*arguments)
        monkeypatch.undo()
        raise KeyboardInterrupt

    advance = loop.advance
    monkeypatch.setattr(loop, "advance", interrupting)
    with pytest.raises(KeyboardInterrupt):
        sarsa_tui.run("cliff", steps=1e12)
    run = sarsa_tui.interrupted()
    assert run.steps
    run.advance(10_000 - run.steps)
    assert (run.q == sarsa_tui.run("cliff", steps=10_000).run.q).all()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_call_shows_progress_on_a_terminal_alone(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    sarsa_tui.open_run("cliff").advance(5e6)
    assert ("of 5.00 M steps" in capsys.readouterr().err) == is_terminal


@pytest.mark.parametrize(
    "call",
    [
        lambda it: sarsa_tui.save(it["report"], "never.sarsa"),
        lambda it: sarsa_tui.save(it["run"], 3),
        lambda it: sarsa_tui.report(it["report"]),
        lambda it: sarsa_tui.to_json(it["run"]),
        lambda it: sarsa_tui.to_csv(it["limit"]),
        lambda it: sarsa_tui.limit(it["report"]),
        lambda it: sarsa_tui.run(None, steps=1),
        lambda it: it["report"].to_pandas("curves"),
        lambda it: it["report"].q_table("state"),
        lambda it: it["report"].plot("map"),
        lambda it: it["run"].q_grid(),
    ],
)
def test_a_wrong_argument_is_an_input_error(results, call):
    with pytest.raises(sarsa_tui.InputError):
        call(results)


def test_help_and_completion_know_the_names():
    assert {"run", "limit", "Report"} <= set(dir(sarsa_tui))
    assert "limit(source" in pydoc.render_doc(sarsa_tui, renderer=pydoc.plaintext)
    assert DECLARATIONS.keys() <= inspect.signature(sarsa_tui.run).parameters.keys()
    assert DECLARATIONS["lam"].help in sarsa_tui.open_run.__doc__
    assert (files("sarsa_tui") / "py.typed").is_file()


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "study.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [it.get("data", {}) for cell in notebook.cells for it in cell.get("outputs", [])]
    assert sum("image/png" in it for it in outputs) == 3
    assert any("flips first" in it.get("text/html", "") for it in outputs)
    assert (tmp_path / "lake.pdf").exists()

import csv
import signal

import pytest

import sarsa_tui
from sarsa_tui.experiments.sweep import Sweep
from tests.experiments.support import command, printed

SMALL = "bandit --beta 2 --eta 0.2,0.1 --alpha 0.0001 --seeds 3 --steps 1e5"


def test_table_json_csv_and_api_agree():
    points = printed(SMALL)["points"]
    assert [(it["eta"], it["epsilon"], it["beta"]) for it in points] == [
        (eta, None, 2) for eta in (0.2, 0.1, 0.0001)
    ]
    rows = list(csv.DictReader(command(SMALL, "--csv").stdout.splitlines()))
    api = sarsa_tui.sweep("bandit", beta=2, eta=[0.2, 0.1, 1e-4], seeds=3, steps=1e5)
    for name in ("stable_share", "sigma", "update_rms", "shift", "mean_return"):
        for key in (name, f"{name}_error"):
            assert [it[key] for it in points] == [float(it[key]) for it in rows]
            assert [it[key] for it in points] == api.columns[key].tolist()
    table = command(SMALL).stdout
    assert f"{points[0]['sigma']:.3g} ±" in table
    assert "… has not settled" in table


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_prints_the_finished_points(monkeypatch, name):
    if not (number := getattr(signal, name, None)):
        pytest.skip("this platform lacks it")
    run = Sweep.run

    def interrupted(sweep, on_news):
        def news():
            on_news()
            if sweep.results.points:
                signal.raise_signal(number)

        return run(sweep, news)

    monkeypatch.setattr(Sweep, "run", interrupted)
    result = command("bandit --eta 0.5,1e-8 --seeds 2 --steps 1e4/eta --csv")
    assert (result.exit_code, result.stderr) == (128 + number, "Interrupted after 1 of 2 points.\n")
    assert [row["eta"] for row in csv.DictReader(result.stdout.splitlines())] == ["0.5"]


def test_a_title_in_a_plot_stays_text(tmp_path):
    world, plot = tmp_path / "world.toml", tmp_path / "plot.svg"
    world.write_text("title = '$\\nonsense{$'\nmap = 'S.G'\n[tiles]\nG = { terminal = true }\n")
    result = command("--eta 0.5,0.1 --epsilon 0,0.1 --steps 100", world, "--plot", plot)
    assert result.exit_code == 0, result.output
    assert "$\\nonsense{$" in plot.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "message"),
    [("old.png", "add --force"), ("plot.txt", "must end in"), ("no/plot.png", "folder is missing")],
)
def test_a_plot_that_cannot_be_written_is_refused_before_the_work(tmp_path, name, message):
    (old := tmp_path / "old.png").write_text("mine")
    result = command("bandit --eta 0.1 --steps 1e12 --plot", tmp_path / name)
    assert (result.exit_code, old.read_text()) == (1, "mine")
    assert message in result.stderr


def test_force_overwrites_a_plot(tmp_path):
    (old := tmp_path / "old.png").write_text("mine")
    command("cliff --eta 0.5 --algorithm sarsa,q-learning --episodes 20 --force --plot", old)
    assert old.read_bytes().startswith(b"\x89PNG")

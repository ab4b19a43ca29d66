import errno
import json
import os
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import sarsa_tui
from sarsa_tui import InputError, Run, open_run, save
from sarsa_tui.analysis.report import make_report
from sarsa_tui.cli import commands
from sarsa_tui.learning.window import Schedule

KEPT = Path(__file__).with_name("format-1.sarsa")
UNSAVED = ("_table", "_lock", "identity", "world")


def cli(*words):
    return CliRunner().invoke(commands, ["run", *map(str, words)])


def plain(value):
    """Everything in a run, in a form that == compares bit for bit."""
    if isinstance(value, np.ndarray):
        names = value.dtype.names
        return [plain(value[it]) for it in names] if names else (value.dtype, value.tobytes())
    if isinstance(value, tuple):
        return list(map(plain, value))
    if type(value).__name__ in ("Run", "Window"):
        fields = vars(value) | ({"log": vars(value.moment())} if isinstance(value, Run) else {})
        return {key: plain(it) for key, it in fields.items() if key not in UNSAVED}
    if isinstance(value, dict):
        return {key: plain(it) for key, it in value.items()}
    return value


def with_a_past(world):
    """The run in the kept file: it has an earlier window, and blocks that have dropped out."""
    run = Run(world, replace(world.about.settings, seed=7), schedule=Schedule(2, 32, 8, 128, 1))
    run.advance(40)
    run.change(replace(run.settings, eta=0.25))
    run.advance(205)
    return run


@pytest.mark.parametrize(
    ("world", "amount", "options"),
    [
        ("slippery-4x3", "--steps 1e6 2e6", ""),
        ("cliff", "--steps 100001 200002", "--beta 1.5 --seed 3"),
        ("max-bias", "--steps 12345 24690", "--eta-decay 1000 --epsilon-decay 5000 --q0 exact"),
        ("windy", "--episodes 6000 12000", "--algorithm expected-sarsa --slip 0.1 --max-steps 30"),
        ("jumps-5x5", "--steps 0 0", ""),
    ],
)
def test_a_resumed_run_gives_the_report_of_an_unbroken_one(tmp_path, world, amount, options):
    unit, half, whole = amount.split()
    assert cli(world, unit, half, *options.split(), "--save", tmp_path / "f").exit_code == 0
    resumed = cli(tmp_path / "f", unit, half, "--json")
    assert resumed.exit_code == 0
    assert resumed.stdout == cli(world, unit, whole, *options.split(), "--json").stdout


@pytest.mark.parametrize("name", ["cliff", "bandit", "jumps-5x5"])
def test_every_field_comes_back(tmp_path, name):
    run = with_a_past(sarsa_tui.load_world(name))
    save(run, tmp_path / "f")
    resumed = open_run(tmp_path / "f")
    assert plain(resumed) == plain(run)
    assert resumed.world.grid == run.world.grid
    assert resumed.world.about == replace(run.world.about, file="")


def test_the_kept_file_still_resumes_exactly():
    resumed = open_run(KEPT)
    assert (resumed.steps, resumed.changed_at, resumed.settings.eta) == (245, 40, 0.25)
    assert resumed.world.grid.rows == ("...+", ".#.-", "S...")
    unbroken = with_a_past(resumed.world)
    for run in (resumed, unbroken):
        run.advance(5000)
    assert plain(resumed) == plain(unbroken)


def in_an_episode_with_traces():
    """The run in the kept file of format 2."""
    run = open_run("cliff", algorithm="sarsa-lambda", seed=7)
    run = Run(run.world, run.settings, schedule=Schedule(2, 32, 8, 128, 1))
    run.advance(45)
    return run


def test_the_kept_file_of_format_2_still_resumes_exactly():
    resumed, unbroken = open_run(KEPT.with_name("format-2.sarsa")), in_an_episode_with_traces()
    assert resumed.updater.live[0] > 1
    for run in (resumed, unbroken):
        run.advance(5000)
    assert resumed.q.tobytes() == unbroken.q.tobytes()
    assert plain(resumed.window) == plain(unbroken.window)


def test_options_are_a_change_of_settings():
    resumed, expected = open_run(KEPT, beta=3, seed=7), open_run(KEPT)
    expected.change(replace(expected.settings, beta=3, policy="softmax"))
    assert plain(resumed) == plain(expected)
    assert resumed.window.opened == 245
    assert sarsa_tui.solve(KEPT).settings.eta == 0.25
    for name in ("seed", "q0", "slip"):
        with pytest.raises(InputError, match=f"{name}.* cannot"):
            open_run(KEPT, **{name: 1})


def test_only_the_resumed_save_is_overwritten_without_force(tmp_path):
    file, world = tmp_path / "f", tmp_path / "world.txt"
    world.write_text("S.G\n")
    assert "--force" in cli(world, "--steps", 5, "--save", world).stderr
    assert world.read_text() == "S.G\n"
    cli(world, "--steps", 5, "--save", file)
    world.unlink()
    cli(file, "--steps", 6, "--save", file)
    assert "--force" in cli("cliff", "--steps", 1, "--save", file).stderr
    assert open_run(file).steps == 11
    cli("cliff", "--steps", 1, "--save", file, "--force")
    assert open_run(file).steps == 1


def test_a_full_disk_keeps_the_old_file_and_prints_the_report(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (file := tmp_path / "f").write_bytes(KEPT.read_bytes())
    monkeypatch.setattr(os, "fsync", fail)
    result = cli(file, "--steps", 5, "--save", file, "--json")
    assert (result.exit_code, json.loads(result.stdout)["steps"]) == (1, 250)
    assert "No space left" in result.stderr
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == KEPT.read_bytes()


def test_a_read_only_folder_is_refused_before_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    assert "read-only" in cli("cliff", "--steps", "1e15", "--save", tmp_path / "f").stderr


def altered(path, change):
    with np.load(KEPT) as kept:
        arrays = dict(kept)
    header = json.loads(arrays["sarsa_run"].tobytes())
    change(header, arrays)
    arrays["sarsa_run"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez(file, **arrays)
    return path


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("learner.q", np.nan, "learner.q holds a number"),
        ("learner.cursor.pair", 36, "next action is out of range"),
        ("learner.cursor.state", 99, "next action is in another state"),
        ("learner.cursor.return_bin", 20_000, "returns are off"),
        ("learner.cursor.step", 10**6, "outside the last block"),
        ("learner.leader", 35, "leader is in another state"),
        ("learner.trace.outcome", 10**6, "outcome is out of range"),
        ("blocks.0.anchor", 10**6, "anchor is out of range"),
        ("blocks.0.samples", 9, "samples is out of range"),
        ("world.next_state", -1, "next_state is out of range"),
        ("world.first_pair", 1, "does not span"),
        ("world.probability", 0.5, "sum of probabilities"),
        ("world.cells", 7, "map does not fit"),
    ],
)
def test_an_altered_number_is_refused(tmp_path, name, value, cause):
    with pytest.raises(InputError, match=f"f: this saved run is damaged .*{cause}"):
        open_run(altered(tmp_path / "f", lambda _, arrays: arrays[name].put(0, value)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, _: header.update(version=3, settings=None), "newer sarsa-tui"),
        (lambda header, _: header["schedule"].update(samples=0), "schedule is uneven"),
        (lambda header, _: header["blocks"][0].update(stride=1), "does not fit the schedule"),
        (lambda header, _: header.update(earlier=10**12), "missing"),
        (lambda _, arrays: arrays.pop("learner.q"), "missing"),
        (lambda _, arrays: arrays.update({"learner.q": np.zeros(3)}), "shape"),
        (lambda _, arrays: arrays.update({"learner.q": np.full(36, None)}), "type object"),
        (lambda _, arrays: arrays.update({"learner.leader": np.full(9, 2**40)}), "out of range"),
    ],
)
def test_an_altered_structure_is_refused(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        open_run(altered(tmp_path / "f", change))


def test_vast_declared_sizes_cost_no_memory(tmp_path):
    vast = dict.fromkeys(("kept", "samples", "shortest_block"), 2**30)
    altered(tmp_path / "schedule", lambda header, _: header["schedule"].update(vast))
    (tmp_path / "bomb").write_bytes(KEPT.read_bytes())
    with zipfile.ZipFile(tmp_path / "bomb", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("more.npy", bytes(65 << 20))
    tracemalloc.start()
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="damaged"):
            open_run(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def loads_soundly_or_is_refused(path):
    try:
        run = open_run(path)
    except InputError:
        return True
    make_report(run.copy(), None)
    run.advance(500)
    return make_report(run, None).run.steps >= 500


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.data())
def test_any_damage_loads_soundly_or_is_refused(tmp_path_factory, data):
    def change(_, arrays):
        array = arrays[data.draw(st.sampled_from(sorted(arrays)))]
        value = data.draw(st.sampled_from([0, 1, 3, 35, 36, 255]))
        array.put(data.draw(st.integers(0, 10**6)) % array.size, value)

    path, content = tmp_path_factory.mktemp("damage") / "f", bytearray(KEPT.read_bytes())
    assert loads_soundly_or_is_refused(altered(path, change))
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= 0x55
    path.write_bytes(content[: data.draw(st.sampled_from([None, place]))])
    assert loads_soundly_or_is_refused(path)

import pytest
from pytest import approx

from sarsa_tui.worlds.grid import grid_world
from sarsa_tui.worlds.load import load_world
from tests.worlds.support import assert_same_model, optimal, outcomes, start_value

BOOK = "_ _ _  1\n_ # _ -1\nS _ _  _\n"
CS188 = f'class: "Test"\n# a remark\ngrid: """\n{BOOK}"""\ndiscount: "0.5"\nnoise: "0"\n'


@pytest.mark.parametrize(
    ("text", "dialect", "steps"),
    [
        ("#####\n#S#G#\n#   #\n#####\n", "maze", 4),
        ("\n#####  \r\n#S#G#  \r\n#   #  \r\n#####  \r\n\r\n", "maze", 4),
        ("  #B\n  # \nA   \n", "maze", 5),
        ("  #B\n  #\nA\n", "maze", 5),
        ("S#G\n   \n###", "maze", 4),
        ("  S.X\n  ..E\n", "maze", 3),
        ("S . #\n. . G\n", "maze", 3),
        ("S   G", "maze", 4),
        ("%%%%%\n%P% %\n%  .%\n%%%%%", "Pacman layout", 3),
        ("1 1 1 1 1\n1 2 1 3 1\n1 0 0 0 1\n1 1 1 1 1\n", "CS747 maze", 4),
    ],
)
def test_mazes(load, text, dialect, steps):
    world = load(text)
    assert world.about.format == f"text grid ({dialect})"
    assert start_value(world) == -steps


def test_stray_spaces_open_no_way_round_the_right_edge(refusal):
    assert "no way leads" in refusal("#  S \n#### \n#  G \n")


@pytest.mark.parametrize("gap", ["", " ", ","])
def test_frozen_lake(load, gap):
    world = load("\n".join(gap.join(row) for row in ("SFFF", "FHFH", "FFFH", "HFFG")))
    assert_same_model(world, load_world("frozen-lake"))
    assert start_value(world, 1) == approx(14 / 17)
    assert world.about.settings.gamma == 0.99


@pytest.mark.parametrize(
    "text", [BOOK, "_,_,_,+1\n_,X,_,-1\nS,.,.,.", "_;_;_;1,0\n_;#;_;-1\nS;_;_;_"]
)
def test_an_exit_pays_on_leaving(load, text):
    world = load(text)
    assert [world.action_name(pair) for pair in range(world.n_pairs)].count("exit") == 2
    published = [0.64, 0.74, 0.85, 1, 0.57, 0.57, -1, 0.49, 0.43, 0.48, 0.28]  # CS188's slides
    assert list(optimal(world).values()) == approx(published, abs=5e-3)


def test_a_cs188_test_case(load):
    world = load(CS188 + 'livingReward: "-1"\nepsilon: "0.3"\nlearningRate: "0.25"\n')
    settings = world.about.settings
    assert (settings.gamma, settings.epsilon, settings.eta) == (0.5, 0.3, 0.25)
    assert optimal(world)["0,2"] == -1 + 0.5 * 1
    assert not any("No " in it.text for it in world.about.assumptions)


def test_a_grid_of_one_column(load):
    assert optimal(load("10\nS\n_\n-1", slip=0))["1,0"] == approx(9)


def test_sealed_rooms_become_walls(load):
    world = load("#######\n#S G# #\n#######")
    assert world.n_states == 2
    assert_same_model(world, grid_world(world.grid, world.about))


def test_the_user_supplies_slip_and_step_reward(load):
    world = load("S.G", slip=0.5, step_reward=-2)
    assert outcomes(world, "0,0", "right") == {("0,0", -2): 0.5, ("0,1", -2): 0.5}
    assert not any("slip" in it.text or "step" in it.text for it in world.about.assumptions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#####\n#S?G#\n#####", "line 2, column 3: '?'"),
        ("\nSFFF\nFHF\nFFFG", "line 3: this row has 3 cells"),
        ("#####\n#S G#\n#   #\n###", "line 4: this row has 3 cells"),
        ("_ _ 1\n_ S\n_ _ _", "line 2: this row has 2 cells"),
        ("_ _ 1\n_ S nan\n_ _ _", "line 2, column 3: 'nan'"),
        ("%%%%%\n%P..%\n%%%%%", "single dot"),
        ("####\n#S #\n####", "no goal"),
        (CS188.replace('"0.5"', '"5"'), "line 8: discount must be"),
        (CS188[:50], "line 3: the grid has no closing"),
        (("S" + "F" * 1000 + "\n") * 1000, "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_grids(refusal, text, message):
    assert message in refusal(text)

"""The world as a grid and as a graph. Most tests draw on a canvas, without the app."""

import re
from dataclasses import replace

import pytest
from textual import events
from textual.geometry import Offset, Size

from sarsa_tui.analysis.figures import COLOURINGS, STATE_FIGURES
from sarsa_tui.analysis.report import make_report
from sarsa_tui.learning.opening import open_run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.live.publisher import frame_of
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.widgets.world.graph import GraphDrawing
from sarsa_tui.tui.widgets.world.grid import GridDrawing, GridLayout
from sarsa_tui.tui.widgets.world.scene import Scene
from tests.tui.driver import MEDIUM, opened
from tests.tui.worlds import chain, field, numbered, tooltip_at


class Picture:
    def __init__(self, source, width=100, height=30, **selected):
        frame = source
        if not isinstance(source, Frame):
            source.advance(0)
            frame = Frame(
                make_report(source.copy(), None), source.moment(), Status(single_steps=True)
            )
        self.canvas, grid = Canvas.blank(width, height), frame.world.grid
        scene = Scene(frame, replace(Selection.of(frame), **selected))
        if grid:
            layout = GridLayout.fitting(grid, Size(width, height))
            self.drawing = GridDrawing(self.canvas, scene, layout, Offset())
        else:
            self.drawing = GraphDrawing(self.canvas, scene)
        self.drawing.draw()
        self.lines = ["".join(row.chars) for row in self.canvas.rows]

    def find(self, text):
        """The middle of the one place where it stands."""
        [place] = [
            Offset(it.start() + len(text) // 2, y)
            for y, line in enumerate(self.lines)
            for it in re.finditer(re.escape(text), line)
        ]
        return place

    def inside(self, region):
        return "\n".join(self.lines[y][region.x : region.right] for y in region.line_range)

    def cell(self, row, column):
        return self.inside(self.drawing.region_of(row, column))

    def inked(self, ink):
        """The cells that have text in this ink."""
        return {
            self.drawing.cell_at(x, y)
            for y, row in enumerate(self.canvas.rows)
            for x, it in enumerate(row.inks)
            if it == ink
        }


@pytest.fixture(scope="module")
def learnt():
    run = open_run("slippery-4x3")
    run.advance(1_000_000)
    return frame_of(run)


@pytest.mark.parametrize("name", ["slippery-4x3", "windy-king"])
def test_each_value_stands_on_the_side_that_its_action_names(name):
    run = numbered(name)
    picture, world = Picture(run, 198, 46), run.world
    for state in ("1,2", "2,0"):
        cell = picture.drawing.region_of(*map(int, state.split(",")))
        for pair in range(*world.first_pair[world.state(state) :][:2]):
            x, y = picture.find(f"{100 + pair}")
            assert cell.contains(x, y)
            across, down = (x - cell.x) * 3 // cell.width, (y - cell.y) * 3 // cell.height
            words = ["up", "", "down"][down], ["left", "", "right"][across]
            assert "-".join(filter(None, words)) == world.action_name(pair)


def test_staying_is_in_the_middle(tmp_path):
    path = tmp_path / "stay.toml"
    path.write_text('moves = "king+stay"\nmap = "S.G"\ntiles = { G = { terminal = true } }')
    run = numbered(str(path))
    picture = Picture(run, 80, 9)
    assert (
        picture.find(f"{100 + run.world.pair('0,1', 'stay')}").y
        == picture.find(f"{100 + run.world.pair('0,1', 'left')}").y
    )
    assert "•" in picture.cell(0, 1)  # it is the last action, and so has the highest value


@pytest.mark.parametrize("size", [(60, 20), (36, 14), (14, 4)])
def test_a_cell_of_any_size_shows_its_greedy_arrow_and_its_verdict(learnt, size):
    picture, world = Picture(learnt, *size), learnt.world
    for state, pair in enumerate(world.best_pair(learnt.now.q)):
        cell = picture.cell(*world.cells[state])
        assert {"up": "↑", "right": "→", "down": "↓", "left": "←"}[world.action_name(pair)] in cell
        mark = {"stable": "✓", "unstable": "!"}.get(learnt.report.verdicts[state].word)
        assert set(cell) & {"✓", "!"} == {mark} - {None}


def test_rows_columns_start_wind_and_agent_are_where_they_belong():
    picture = Picture(open_run("windy"), 118, 30)
    at = picture.drawing.region_of
    assert {"S", "●"} <= set(picture.cell(3, 0)) or "▐" in picture.lines[at(3, 0).y]
    assert "G" in picture.cell(3, 7)
    assert picture.lines[at(5, 0).y + 1].split()[0] == "5"
    numbers = next(line for line in picture.lines if line.strip())
    winds = next(line for line in picture.lines if "⇡" in line)
    for column, wind in enumerate([0, 0, 0, 1, 1, 1, 2, 2, 1, 0]):
        place = slice(at(0, column).x, at(0, column).right)
        assert numbers[place].strip() == str(column)
        assert winds[place].strip() == (f"wind ⇡{wind}" if wind else "")


def test_an_update_is_marked_in_the_inks_of_its_terms():
    run = numbered("cliff")
    for state, action in (("3,0", "up"), ("2,0", "right")):
        run.drive(run.world.pair(state, action))
    picture = Picture(run, 198, 30)
    assert picture.inked("value bold reverse") == {(3, 0)}
    assert picture.inked("next bold reverse") == picture.inked("reward bold reverse") == {(2, 0)}
    x, y = picture.find(str(100 + run.world.pair("2,0", "right")))
    assert picture.canvas.rows[y].inks[x] == "next bold reverse"
    assert "●" in picture.cell(2, 1)


def test_traces_show_how_much_each_cell_changed():
    run = open_run("cliff", algorithm="sarsa-lambda", lam=0.5, eta=0.4)
    for state, action in (
        ("3,0", "up"),
        ("2,0", "right"),
        ("2,1", "right"),
        ("2,2", "right"),
        ("2,3", "up"),
    ):
        run.drive(run.world.pair(state, action))
    picture = Picture(run, 198, 30)
    # δ is −1, and each step back halves the trace.
    for text, cell in (("Δ−0.2", (2, 1)), ("Δ−0.1", (2, 0)), ("Δ−0.05", (3, 0))):
        assert picture.drawing.cell_at(*picture.find(text)) == cell


def test_colouring_by_a_figure_prints_it(learnt):
    for key in COLOURINGS[1:]:
        text = STATE_FIGURES[key].text(learnt.report, learnt.world.state("1,2"))
        assert text in Picture(learnt, colouring=key).cell(1, 2)


def test_the_exact_policy_shows_only_where_it_differs():
    run = open_run("slippery-4x3", q0="exact")
    run.set_value(run.world.pair("0,1", "down"), 5)
    for size in ((60, 20), (14, 4)):
        picture = Picture(frame_of(run), *size, show_exact=True)
        assert picture.inked("theory bold reverse") == {(0, 1)}
        assert {"↓", "→"} <= set(picture.cell(0, 1))


def test_a_graph_has_a_card_for_each_state_and_the_selected_actions_outcomes():
    run = chain()
    run.set_value(run.world.pair("s3", "back"), 7.25)
    picture = Picture(run, state=4, pair=run.world.pair("s5", "on"))
    cards = picture.drawing.cards
    assert [picture.drawing.state_at(*picture.find(f" s{n} ")) for n in range(1, 6)] == [
        0,
        1,
        2,
        3,
        4,
    ]
    assert re.search(r"back +7\.250", picture.inside(cards[2]))
    assert picture.find("80 % r +10").y < cards[4].y < picture.find("20 % r +2").y
    heads = {x for x, char in enumerate(picture.lines[cards[0].bottom]) if char == "▲"}
    assert heads and heads <= set(cards[0].column_range)  # every way back leads to the first state


@pytest.mark.parametrize("name", ["cliff", "windy-king", "jumps-5x5", "max-bias", "random-walk"])
def test_numbers_never_touch_at_any_size(name):
    run = open_run(name, algorithm="sarsa-lambda")
    run.advance(700)
    frame = Frame(make_report(run.copy(), None), run.moment(), Status(single_steps=True))
    for width, height in [
        (1, 1),
        (9, 3),
        *((w, h) for w in range(30, 200, 23) for h in (5, 14, 22, 46)),
    ]:
        text = "\n".join(Picture(frame, width, height).lines)
        assert not re.search(r"\d[−+Δ]|\.\d*\.|[↑→↓←][−\d]|\d[↑→↓←]", text), text


async def test_the_mouse_selects_explains_and_scrolls(tmp_path):
    async with opened(field(tmp_path, 60), MEDIUM) as user:
        pane = user.main.query_one("#world")
        x, y = pane.content_region.offset + pane._drawn.region_of(4, 7).offset
        assert (await tooltip_at(user, x, y)).startswith("State 4,7")
        await user.pilot.click(offset=(x, y))
        await user.settle()
        assert user.frame.world.state_names[user.selection.state] == "4,7"
        pane.post_message(events.MouseScrollDown(pane, 1, 1, 0, 0, 0, False, False, False))
        await user.until(lambda: pane._drawn.rows.start > 0)
        await user.press(*["down"] * 50)
        assert any(line[1:].split()[0] == "54" for line in user.lines_of("#world"))

"""The world with the table's values in it: a grid, or else a graph."""

from collections.abc import Sequence
from typing import Any

from textual.geometry import Offset, Size

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.labels import is_misranked, state_label
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import scrolled
from sarsa_tui.tui.widgets.world.graph import GraphDrawing, graph_size
from sarsa_tui.tui.widgets.world.grid import GridDrawing, GridLayout
from sarsa_tui.tui.widgets.world.scene import EXACT_INK, Scene
from sarsa_tui.worlds.world import World


def size_needed(world: World, room: Size) -> Size:
    """How much of this room a pane fills with the world, its border included."""
    inside = Size(room.width - 2, room.height - 2)
    if world.grid:
        width, height = GridLayout.fitting(world.grid, inside).size
    else:
        width, height = graph_size(world, inside.width)
    return Size(min(width + 2, room.width), min(height + 2, room.height))


class WorldPane(Pane):
    _drawn: GridDrawing | GraphDrawing
    _followed: object = None

    def __init__(self, label: str = "World", **options: Any) -> None:
        super().__init__(**options)
        self.label = label

    def draw(self, canvas: Canvas) -> None:
        scene = Scene(self.frame, self.selection)
        if scene.world.grid:
            self._drawn = self._scrolled_grid(canvas, scene)
        else:
            self.virtual_size, self._drawn = Size(0, 0), GraphDrawing(canvas, scene)
        self._drawn.draw()
        self.set_titles(self._title(scene), _legend(scene, canvas.width - 4))

    def explain(self, x: int, y: int) -> str | None:
        if (state := self._drawn.state_at(x, y)) is None:
            return None
        report, figure = self.frame.report, STATE_FIGURES[self.selection.colouring]
        name, why = report.world.state_names[state], sentences.explain_verdict(report, state)
        note = "\n≠: Q° prefers another action." if is_misranked(report, state) else ""
        return f"State {name} · {figure.label}: {figure.text(report, state)}\n{why}{note}"

    def clicked(self, x: int, y: int) -> None:
        if self.selection.cursor and isinstance(self._drawn, GridDrawing):
            if cell := self._drawn.cell_at(x, y):
                self.post_message(Select(cursor=cell))
        elif (state := self._drawn.state_at(x, y)) is not None:
            self.post_message(Select(state=state))

    def _scrolled_grid(self, canvas: Canvas, scene: Scene) -> GridDrawing:
        """It follows the selection when that moves, and the wheel in between."""
        world = scene.world
        assert world.grid and world.cells is not None
        layout = GridLayout.fitting(world.grid, self.size)
        (across, down), (rows, columns) = layout.pitch, world.grid.shape
        self.virtual_size = layout.size
        first = Offset(-(-self.scroll_offset.x // across), -(-self.scroll_offset.y // down))
        row, column = self.selection.cursor or world.cells[self.selection.state].tolist()
        if self._followed != (followed := (world, row, column, canvas.width, canvas.height)):
            self._followed = followed
            first = Offset(
                scrolled(first.x, column, columns, (canvas.width - layout.margin.width) // across),
                scrolled(first.y, row, rows, (canvas.height - layout.margin.height) // down),
            )
            self.move_view(first.x * across, first.y * down)
        return GridDrawing(canvas, scene, layout, first)

    def _title(self, scene: Scene) -> list[Span]:
        world, figure = scene.world, scene.colouring.figure
        values = "time averages ⟨Q⟩" if self.selection.show_means else "values Q"
        details = [figure.label if figure else values]
        if world.grid and world.n_states > 99:
            details.append("{}×{}".format(*world.grid.shape))
        if isinstance(self._drawn, GraphDrawing):
            shown, total = len(self._drawn.cards), len(world.state_names)
            details += [f"{shown} of {total:,} states"] if shown < total else []
        return [(self.label, "strong"), *((f" · {it}", "dim") for it in details)]


def _legend(scene: Scene, width: int) -> Sequence[Span]:
    if scene.exact:
        return [("↑" if scene.world.grid else "action", EXACT_INK), (" is best in Q°", "theory")]
    legends, keys = scene.colouring.legends, []
    if scene.agent is not None:
        keys.append((f"● agent in {state_label(scene.world, scene.agent)}", "accent"))
    if scene.world.grid and any(scene.world.grid.wind):
        keys.append(("⇡ wind", "tied"))
    full = [*legends[0], *(span for key in keys for span in ("  ", key))]
    return first_fitting(width, full if legends[0] else full[1:], *legends)

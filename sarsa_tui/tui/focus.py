"""What the user is looking at. All views share it."""

from dataclasses import dataclass

from sarsa_tui.analysis.report import Report
from sarsa_tui.arrays import Ints
from sarsa_tui.worlds.world import World


@dataclass
class Focus:
    world: World
    state: int = 0
    chosen: int | None = None  # the selected pair, once the user has picked an action
    best: Ints | None = None  # each state's best pair, which stands in until then
    colouring: int = 0
    show_exact: bool = False  # the exact policy, against the learned one
    show_means: bool = False  # ⟨Q⟩ and its route, in the place of Q and the agent's path
    cursor: tuple[int, int] | None = None  # a cell that is marked in the place of the state's

    @property
    def pair(self) -> int:
        if self.chosen is not None:
            return self.chosen
        return int((self.world.first_pair if self.best is None else self.best)[self.state])

    @pair.setter
    def pair(self, pair: int) -> None:
        self.state, self.chosen = int(self.world.pair_state[pair]), pair

    def select(self, state: int) -> None:
        if state != self.state:
            self.state, self.chosen = state, None

    def follow(self, report: Report) -> None:
        """In another world, the selection stays if there is a state of that name."""
        world, self.best = report.world, report.measured.best
        if world is not self.world:
            state = world.state_index.get(self.world.state_names[self.state], world.n_states)
            self.world, self.chosen = world, None
            self.state = state if state < world.n_states else int(world.start.argmax())

    def move(self, down: int, right: int) -> None:
        """To the nearest state in that direction."""
        world = self.world
        if world.cells is None:
            self.select(min(max(self.state + down + right, 0), world.n_states - 1))
            return
        offsets = world.cells[: world.n_states] - world.cells[self.state]
        ahead, aside = offsets @ (down, right), abs(offsets @ (right, down))
        if (ahead > 0).any():
            self.select(int((ahead + 3 * aside + (ahead <= 0) * 10**9).argmin()))

    def next_action(self, by: int) -> None:
        pairs = self.world.pairs(self.state)
        self.pair = pairs.start + (self.pair - pairs.start + by) % (pairs.stop - pairs.start)

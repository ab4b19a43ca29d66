"""What the user is looking at. All views share it."""

from dataclasses import dataclass

from sarsa_tui.worlds.world import World


@dataclass
class Focus:
    world: World
    pair: int = 0
    colouring: int = 0
    show_exact: bool = False  # the exact policy, against the learned one
    show_means: bool = False  # ⟨Q⟩ and its route, in the place of Q and the agent's path
    cursor: tuple[int, int] | None = None  # a cell that is marked in the place of the state's

    @property
    def state(self) -> int:
        return int(self.world.pair_state[self.pair])

    def select(self, state: int) -> None:
        """The same action stays selected, if the state has it."""
        pairs, action = self.world.pairs(state), self.world.pair_action[self.pair]
        self.pair = pairs.start + int((self.world.pair_action[pairs] == action).argmax())

    def enter(self, world: World) -> None:
        """The selection stays if the new world has a state of that name."""
        state = world.state_index.get(self.world.state_names[self.state], world.n_states)
        self.world, self.pair = world, 0
        self.select(state if state < world.n_states else int(world.start.argmax()))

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

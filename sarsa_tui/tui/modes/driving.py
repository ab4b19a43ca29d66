"""Choosing the agent's actions by hand, and maybe their outcomes."""

from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import percent, short
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.dialogs import Menu
from sarsa_tui.tui.labels import action_label, state_label
from sarsa_tui.tui.messages import Ask, Do, Redraw, Select
from sarsa_tui.tui.modes.base import Mode
from sarsa_tui.worlds.moves import DIRECTIONS

# As on a number pad.
_MORE_MOVES = {
    "home": "up-left",
    "pageup": "up-right",
    "end": "down-left",
    "pagedown": "down-right",
}


class Driving(Mode):
    TITLE = "Driving"
    BINDINGS = [
        key("up", "arrow('up')", "Go up; without a grid, choose an action", "go", "←↑→↓"),
        *(key(way, f"arrow({way!r})", f"Go {way}") for way in ("down", "left", "right")),
        *(key(name, f"take({move!r})", f"Go {move}") for name, move in _MORE_MOVES.items()),
        key("enter", "enter", "Take the chosen action; on a grid, stay", "take"),
        key("c", "toggle_outcomes", "Choose outcomes yourself, or draw them", "outcomes"),
        key("escape,d", "end", "Stop driving", "stop"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._choice = 0  # without a grid: which of the state's actions enter takes
        self._chooses_outcomes = False

    def applies_in(self, view: str) -> bool:
        return self.frame.other is None

    def begin(self) -> None:
        self._world = self.frame.world
        self.post_message(Do("pause"))
        self.post_message(Do("follow"))

    def show(self, frame: Frame, selection: Selection) -> None:
        if not frame.world.is_renaming_of(self._world):
            self.action_end()

    def hint(self) -> str:
        world, waiting, state = self.frame.world, self.frame.now.waiting, self.frame.agent_state
        if state is None:
            return ""
        if waiting:
            left = state_label(world, int(world.pair_state[waiting.pair]))
            said = f"Q({left} {world.action_name(waiting.pair)}) waits for a′, your next action."
        else:
            said = f"You drive, in {state_label(world, state)}."
        if world.grid is None:
            said += f" ↑↓ choose, enter takes {action_label(world, self._chosen_pair(state), 24)}."
        elif "up-left" in world.action_names:
            said += " Diagonals: home pgup end pgdn."
        elif not waiting:
            said += " An arrow takes that action."
        return f"{said} You choose outcomes." if self._chooses_outcomes else said

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        world = self.frame.world
        if action == "take":
            return parameters[0] in world.action_names
        if action == "toggle_outcomes":
            return len(world.reward) > world.n_pairs
        return action != "enter" or world.grid is None or "stay" in world.action_names

    def action_arrow(self, way: str) -> None:
        if self.frame.world.grid:
            self.action_take(way)
        elif (state := self.frame.agent_state) is not None:
            self._choice += sum(DIRECTIONS[way])
            self.post_message(Select(pair=self._chosen_pair(state), follows=True))
            self.post_message(Redraw())

    def action_enter(self) -> None:
        self.action_take("stay" if self.frame.world.grid else self._choice)

    def action_take(self, action: str | int) -> None:
        outcomes = self._outcomes(action) if self._chooses_outcomes else []
        if len(outcomes) > 1:
            choices = ((self._describe(it), Do("drive", action, it)) for it in outcomes)
            self.post_message(Ask(Menu("What happens?", choices)))
        else:
            self.post_message(Do("drive", action))

    def action_toggle_outcomes(self) -> None:
        self._chooses_outcomes = not self._chooses_outcomes
        self.post_message(Redraw())

    def _chosen_pair(self, state: int) -> int:
        pairs = self.frame.world.pairs(state)
        return pairs.start + self._choice % (pairs.stop - pairs.start)

    def _outcomes(self, action: str | int) -> list[int]:
        world, state = self.frame.world, self.frame.agent_state
        if state is None:
            return []
        named = [
            it
            for it in range(*world.first_pair[state : state + 2])
            if world.action_name(it) == action
        ]
        pair = named[0] if named else self._chosen_pair(state)
        return list(range(*world.first_outcome[pair : pair + 2]))

    def _describe(self, outcome: int) -> str:
        world = self.frame.world
        place = state_label(world, int(world.next_state[outcome]), 30)
        ending = ", and the episode ends" if world.ends[outcome] else ""
        chance, reward = percent(world.probability[outcome]), short(world.reward[outcome])
        return f"{chance:>6}  to {place} with reward {reward}{ending}"

"""The keys that work in every view, and the list of all keys."""

from collections.abc import Iterable

from textual.binding import Binding, BindingType
from textual.keys import format_key

from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.modes import MODES
from sarsa_tui.tui.views import VIEWS, view_class

# Textual passes on only as many arguments as an action names, and counts *arguments as one.
KEYS = {
    "Step": [
        key("s", "step('steps', 1)", "One step", "step"),
        key("e", "step('episodes', 1)", "One episode", "episode"),
        key("space", "step('run_or_pause')", "Run or pause", "run"),
        key("-", "step('shift_speed', -1)", "Slower"),
        key("+,=", "step('shift_speed', 1)", "Faster", "speed", "- +"),
        key("n", "ask_how_far", "Many steps or episodes"),
        key("j", "in_lab('until_judged')", "Run until all states are judged"),
        key("J", "for_state('until_judged')", "Run until this state is judged"),
        key("f", "in_lab('until_flip')", "Run until the next flip"),
        key("F", "for_state('until_flip')", "Run until this state flips"),
        key("b", "in_lab('back', 1)", "Step back", "back"),
        key("B", "in_lab('back', 100)", "Step back 100"),
        key("d", "mode('Driving')", "Drive the agent by hand"),
        key("R", "ask_replay", "Replay a file of steps"),
        key("r", "step('reset')", "Reset", "reset"),
        key("u", "in_lab('bring_back')", "Bring back an earlier run"),
    ],
    "Change": [
        key("[", "do('nudge_eta', False)", "Lower η, the learning rate", "η", "[ ]"),
        key("]", "do('nudge_eta', True)", "Raise η, the learning rate"),
        key("k", "do('stable_eta')", "Lower η under the measured limit", "stable η"),
        key("comma", "do('nudge_policy', False)", "Lower the policy's ε, β or ω"),
        key(".", "do('nudge_policy', True)", "Raise the policy's ε, β or ω"),
        key("m", "do('next_policy')", "Next policy"),
        key("a", "do('next_rule')", "Next update rule"),
        key("p", "settings", "Type exact settings", "settings"),
        key("V", "ask_value", "Type the selected action's Q"),
        key("0", "in_lab('start_from_exact')", "Start again from Q°"),
        key("w", "in_lab('restart_window')", "Restart the averages"),
    ],
    "Look": [
        *(key(str(n), f"view({title!r})", f"{title} view") for n, title in enumerate(VIEWS, 1)),
        key("up", "move(-1, 0)", "Select the state above"),
        key("down", "move(1, 0)", "Select the state below"),
        key("left", "move(0, -1)", "Select the state to the left"),
        key("right", "move(0, 1)", "Select the state to the right"),
        key("tab", "next_action(1)", "Select the next action"),
        key("shift+tab", "next_action(-1)", "Select the previous action"),
        key("g", "follow", "Follow the agent"),
        key("M", "maximise", "Fill the window with each pane", "maximise"),
        key("escape", "escape", "Cancel a task; show all panes; end a replay"),
        key("L", "switch_theme", "Light or dark theme"),
    ],
    "Files": [
        key("o", "open", "Open a world or a saved run", "open"),
        key("i", "about", "About this world"),
        key("E", "mode('Editing')", "Edit the grid"),
        key("S", "save", "Save the run or the world", "save"),
        key("X", "ask_export", "Export what the view shows"),
    ],
    "General": [
        key("T", "mode('Tour')", "Guided tour"),
        key(":,ctrl+p", "palette", "Search all commands", "commands"),
        key("?", "help", "Help", "help"),
        key("q", "leave", "Quit", "quit"),
    ],
}
# These work in dialogs too.
APP_KEYS = [
    Binding("ctrl+c,ctrl+q", "quit", tooltip="Quit; twice, without asking", priority=True),
    Binding("ctrl+z", "suspend_process", tooltip="Suspend; fg resumes", priority=True),
]


def all_keys() -> dict[str, list[tuple[str, str]]]:
    """Under each heading, the keys as they are written, with their help."""
    groups: dict[str, Iterable[BindingType]] = {**KEYS, "General": KEYS["General"] + APP_KEYS}
    groups |= {f"{title} view": view_class(title).BINDINGS for title in VIEWS}
    groups |= {title: mode.BINDINGS for title, mode in MODES.items()}
    listed = {
        heading: [
            (key_label(it), it.tooltip) for it in group if isinstance(it, Binding) and it.tooltip
        ]
        for heading, group in groups.items()
    }
    return {heading: keys for heading, keys in listed.items() if keys}


def key_label(binding: Binding) -> str:
    """Of several keys, the first."""
    return format_key(binding.key.split(",")[0])

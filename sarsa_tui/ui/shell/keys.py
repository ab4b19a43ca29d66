"""The keys that work in every view. A binding's tooltip is its text in help, palette and manual."""

from textual.binding import Binding


def key(
    keys: str, action: str, help: str, footer: str = "", shown_as: str | None = None
) -> Binding:
    return Binding(keys, action, footer, show=bool(footer), key_display=shown_as, tooltip=help)


KEYS = {
    "Step": [
        key("s", "step('steps', 1)", "One step", "step"),
        key("e", "step('episodes', 1)", "One episode", "episode"),
        key("space", "step('run_or_pause')", "Run or pause", "run"),
        key("minus", "step('shift_speed', -1)", "Slower"),
        key("plus,equals_sign", "step('shift_speed', 1)", "Faster", "speed", "- +"),
        key("n", "ask_how_far", "Many steps or episodes"),
        key("b", "do('back', 1)", "Step back", "back"),
        key("r", "step('reset')", "Reset", "reset"),
    ],
    "Change": [
        key("left_square_bracket", "do('nudge', 'eta', False)", "Lower η", "η", "[ ]"),
        key("right_square_bracket", "do('nudge', 'eta', True)", "Raise η"),
    ],
    "Look": [
        *(key(str(n + 1), f"view({n})", f"View {n + 1}") for n in range(6)),
        key("up", "move(-1, 0)", "Select the state above"),
        key("down", "move(1, 0)", "Select the state below"),
        key("left", "move(0, -1)", "Select the state to the left"),
        key("right", "move(0, 1)", "Select the state to the right"),
        key("tab", "next_action(1)", "Select the next action"),
        key("shift+tab", "next_action(-1)", "Select the previous action"),
        key("M", "maximise", "Fill the window with each pane in turn"),
        key("escape", "restore", "Show all panes again"),
    ],
    "General": [
        key("L", "switch_theme", "Light or dark theme"),
        key("q", "leave", "Quit", "quit"),
    ],
}

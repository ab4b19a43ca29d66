"""A replay as JSON and CSV."""

import json
from collections.abc import Iterator

import numpy as np

from sarsa_tui.analysis.export import csv_text
from sarsa_tui.analysis.serialise import cells
from sarsa_tui.learning.log import update_columns
from sarsa_tui.replaying.result import Replay


def json_pieces(replay: Replay) -> Iterator[str]:
    world, settings = replay.world, replay.settings
    in_use = json.dumps({name: getattr(settings, name) for name in settings.in_use})
    yield f'{{"settings": {in_use}, "steps": {len(replay.steps)}, "updates": ['
    states = np.array(list(map(json.dumps, world.state_names)), object)[world.pair_state]
    actions = np.array(list(map(json.dumps, world.action_names)), object)[world.pair_action]
    for index, updates in enumerate(filter(len, replay.updates())):
        columns = {"state": states[updates["pair"]], "action": actions[updates["pair"]]}
        columns |= update_columns(updates)
        template = "{" + ", ".join(f'"{key}": %s' for key in columns) + "}"
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        yield (", " if index else "") + ", ".join(map(template.__mod__, rows))
    values = [{"name": world.action_name(pair), "q": q} for pair, q in enumerate(cells(replay.q))]
    table = [
        {"name": world.state_names[state], "actions": values[world.pairs(state)]}
        for state in range(world.n_states)
    ]
    yield f'], "states": {json.dumps(table)}}}'


def table_csv(replay: Replay) -> str:
    columns = replay.world.pair_names() | {"q": replay.q}
    return csv_text(tuple(columns), zip(*map(cells, columns.values()), strict=True))

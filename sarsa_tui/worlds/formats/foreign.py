"""Recognising formats that cannot be read, in order to say how to convert them."""

import re

_TABLE = "a CSV table with the columns state, action, next_state, probability and reward"
_ARRAYS = "save the arrays with np.savez('model.npz', P=P, R=R)"
_WORLD_FILE = "`sarsa-tui new FILE` writes a world file to copy it into"
_SIGNS = {
    rb"\A\x80[\x02-\x05]": f"this is a pickle, which could run code and is never loaded; {_ARRAYS}",
    rb"\A\x89HDF": f"this is an HDF5 file, which is not read; {_ARRAYS}",
    rb"\A\xd0\xcf\x11\xe0": "this is a workbook or a document; save the table as CSV",
    rb"\A(\x1f\x8b|BZh\d|\xfd7zXZ)": "this file is compressed; unpack it first",
    rb"\A# Created by Octave": "this is Octave's text format; save it with save -v7 model.mat P R",
    rb"\A\W{0,4}<[?!\w]": f"this is XML or HTML, which is not read; write the model as {_TABLE}",
    rb"(?m)^(---|\s*+- +[^\s\d]|\s*+\w+: *[\[{]|\w+: *\r?\n +[\w\"']+:)": (
        "this looks like YAML, which is not read; write it as JSON or TOML, with 'transitions' "
        f"as a list of {{state, action, next, probability, reward}}, or as {_TABLE}"
    ),
    rb"(?m)^(import \w|from \S+ import|def \w+\(|class \w+[:(])": (
        f"this is a program, which is never run; {_ARRAYS}, or pass them to sarsa_tui.load_world"
    ),
    rb"\A(?!(?s:.*)(\bmap|\btransition|\[tiles|\[learning))(?s:.*?)(?m:^\W*\w+ *=)": (
        f"these key=value lines hold neither 'map' nor 'transitions'; {_WORLD_FILE}"
    ),
    rb"\A\s*+\d+\s*?\n\s*+\d+\s*?\n(?=[^.]*\.\d)[-+\d.eE\s]*+(\w+\s*+)?\Z": (
        "these are counts and matrices of bare numbers, and nothing says which are rewards and "
        f"which probabilities; write them as {_TABLE}, or {_ARRAYS}"
    ),
}


def diagnosis(head: bytes) -> str | None:
    """What a file is and what to do with it, if its first bytes show a format that is not read."""
    return next((advice for sign, advice in _SIGNS.items() if re.search(sign, head)), None)

"""Prints every speed ratio, each from one run: python -m tests.benchmarks [GROUP ...]"""

import sys
from importlib import import_module

GROUPS = (
    "loop",
    "app",
    "compare",
    "launch",
    "scaling",
    "theory",
    "sweeps",
    "limit",
    "replay",
    "loading",
)

for group in sys.argv[1:] or GROUPS:
    if group not in GROUPS:
        sys.exit(f"the groups are {', '.join(GROUPS)}")
    print(f"\n{group}")
    for what, ratio, target in import_module(f"tests.benchmarks.{group}").measure():
        print(f"  {what:<78} {ratio:>9,.{0 if ratio >= 100 else 2}f}  {target}", flush=True)

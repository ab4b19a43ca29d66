import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import sarsa_tui
from sarsa_tui.cli import commands
from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.tui.lesson import read_lesson

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"```([\w ]+)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """The example files of worlds.md are loaded by the readers' tests."""
    monkeypatch.chdir(tmp_path)
    names = {"sarsa_tui": sarsa_tui}
    for kind, text in examples(page):
        if kind == "python":
            exec(text, names)
        elif kind == "toml lesson":
            Path("lesson.toml").write_text(text, encoding="utf-8")
            assert read_lesson(Path("lesson.toml")).cards
        elif kind == "sh":
            for line in text.replace("\\\n", "").splitlines():
                result = CliRunner().invoke(commands, shlex.split(line, comments=True)[1:])
                assert result.exit_code == 0 or "needs a terminal" in result.stderr, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_reference_names_every_setting_and_figure():
    report = sarsa_tui.run("bandit", steps=1)
    options = ["--" + name.replace("_", "-") for name in DECLARATIONS]
    for name in (*options, *report.summary, *report.states, *report.pairs):
        assert f"`{name}`" in REFERENCE

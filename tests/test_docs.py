import re
import runpy
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import sarsa_tui
from sarsa_tui.cli import commands
from sarsa_tui.tui.lesson import read_lesson

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```([\w. ]+)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A block that names a file is saved as that. One of output must follow from the commands."""
    monkeypatch.chdir(tmp_path)
    names, printed = {"sarsa_tui": sarsa_tui}, ""
    for kind, text in examples(page):
        if kind == "python":
            exec(text, names)
        elif kind == "toml lesson":
            Path("lesson.toml").write_text(text, encoding="utf-8")
            assert read_lesson(Path("lesson.toml")).cards
        elif "." in kind:
            Path(kind.split()[-1]).write_text(text, encoding="utf-8")
        elif kind == "output":
            assert set(text.splitlines()) - {"…"} <= set(printed.splitlines()), printed
        elif kind == "sh":
            printed = ""
            for line in text.replace("\\\n", "").splitlines():
                result = CliRunner().invoke(commands, shlex.split(line, comments=True)[1:])
                assert result.exit_code == 0 or "needs a terminal" in result.stderr, result.output
                printed += result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["text"](), "run docs/reference.py"


def test_the_manual_names_every_key_of_a_report():
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    for name in sarsa_tui.run("bandit", steps=1).summary:
        assert f"`{name}`" in manual

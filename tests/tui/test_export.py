from xml.etree import ElementTree

import sarsa_tui
from sarsa_tui.analysis import export
from tests.tui.driver import opened


async def choose(user, label):
    await user.press("X")
    await user.click(label)


async def test_each_export_holds_what_is_on_the_screen(folder):
    async with opened("cliff", steps=2000) as user:
        await user.press("up")
        for label in ("The Q-table", "JSON", "curve as", "over time as", "screen as", "as text"):
            await choose(user, label)
        report = user.report
    written = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
    picture = "".join(ElementTree.fromstring(written.pop("cliff.svg")).itertext())
    assert "2,000" in picture and "Export" not in picture
    assert written == {
        "cliff-command.txt": "sarsa-tui run cliff --steps 2000\n",
        "cliff-report.csv": export.to_csv(report),
        "cliff-report.json": sarsa_tui.to_json(report) + "\n",
        "cliff-curve.csv": export.curve_csv(report.run),
        "cliff-history.csv": export.history_csv(report.run, report.world.state("2,0")),
    }


async def test_the_exported_log_is_stepped_through_to_the_same_table(folder):
    async with opened("cliff", steps=700) as user:
        table = user.frame.now.q
        await choose(user, "The log")
        assert "This gives the same table" in " ".join(user.sees.split())
        await user.press("R")
        await user.enter("cliff-log.csv")
        await user.press("s", "s", "b")
        assert "Replaying cliff-log.csv: step 1 of 700" in user.sees
        await user.run(1000)
        assert "last step" in user.sees and user.frame.now.q.tolist() == table.tolist()
        await user.press("escape", "s")
        assert user.frame.now.steps == 701


async def test_a_figure_takes_its_format_from_the_name(folder):
    async with opened("bandit", steps=2000) as user:
        await user.press("X", *["down"] * 9)
        await user.enter("mine.pdf")
        assert (folder / "mine.pdf").read_bytes().startswith(b"%PDF")


async def test_it_shows_the_command_or_why_there_is_none():
    async with opened("cliff") as user:
        for keys, said in (
            ("]ss", "sarsa-tui run cliff --steps 2 --eta 0.2"),
            ("]", "changed by hand"),
            (["r", "E", "up", "w", "escape"], "the world was edited"),
        ):
            await user.press(*keys)
            await user.press("X")
            await user.until(said)
            await user.press("escape")

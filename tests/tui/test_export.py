from xml.etree import ElementTree

import sarsa_tui
from sarsa_tui.analysis import export
from tests.tui.support import opened


async def test_each_export_holds_what_is_on_the_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("cliff") as user:
        await user.run(2000)
        await user.press("up")
        for row in range(6):
            await user.press("X", *["down"] * row)
            await user.enter("")
        report = user.report
    written = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    picture = "".join(ElementTree.fromstring(written.pop("cliff.svg")).itertext())
    assert "2,000" in picture and "Export" not in picture
    assert written == {
        "cliff-command.txt": "sarsa-tui run cliff --steps 2000\n",
        "cliff-report.csv": export.to_csv(report),
        "cliff-report.json": sarsa_tui.to_json(report) + "\n",
        "cliff-curve.csv": export.curve_csv(report.run),
        "cliff-history.csv": export.history_csv(report.run, report.world.state("2,0")),
    }


async def test_it_shows_the_command_or_why_there_is_none():
    async with opened("cliff") as user:
        for keys, said in (
            ("]ss", "sarsa-tui run cliff --steps 2 --eta 0.2"),
            ("]", "changed by hand"),
            (["r", "E", "up", "w", "escape"], "the world was edited"),
        ):
            await user.press(*keys, "X")
            await user.until(lambda said=said: said in user.reads, 5)
            await user.press("escape")

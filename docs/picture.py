"""Takes the README's picture from the real app: python docs/picture.py"""

import asyncio
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

import sarsa_tui
from sarsa_tui.tui.app import SarsaApp

COLUMNS, ROWS = 132, 35
WIDTH, HEIGHT = 12, 24  # of a cell, in pixels
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


async def screen_rows():
    run = sarsa_tui.open_run("slippery-4x3")
    run.advance(1_000_000)
    app = SarsaApp(run)
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        while not app.engine.settled:
            await pilot.pause(0.1)
        await pilot.press("right", "right", "up")
        return [app.surface.render_line(y) for y in range(ROWS)]


def draw_cell(canvas, x, y, char, style, fonts):
    ink = style.color.triplet
    paper = style.bgcolor.triplet
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    canvas.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), paper)
    if "⠀" <= char <= "⣿":  # the font has no braille
        for bit, (row, column) in enumerate(("00", "10", "20", "01", "11", "21", "30", "31")):
            if ord(char) >> bit & 1:
                canvas.circle((x + 3 + 6 * int(column), y + 3 + 6 * int(row)), 1.8, ink)
    else:
        font = fonts["Sans" if char in "‖≪" else "SansMono-Bold" if style.bold else "SansMono"]
        canvas.text((x + WIDTH / 2, y + 19), char, ink, font, anchor="ms")


def main():
    names = ("Sans", "SansMono", "SansMono-Bold")
    fonts = {name: ImageFont.truetype(FONTS / f"DejaVu{name}.ttf", 20) for name in names}
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    canvas = ImageDraw.Draw(image)
    for y, strip in enumerate(asyncio.run(screen_rows())):
        cells = [(char, segment.style) for segment in strip for char in segment.text]
        for x, (char, style) in enumerate(cells):
            draw_cell(canvas, x * WIDTH, y * HEIGHT, char, style, fonts)
    image.save(Path(__file__).with_name("lab.png"), optimize=True)


if __name__ == "__main__":
    main()

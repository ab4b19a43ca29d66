"""Makes the README's recording and the tutorial's pictures from the real app.

    python -m docs.picture

Runs are seeded and take a stated number of steps, so the result is always the same.
"""

import asyncio
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from tests.tui.driver import MEDIUM, opened

DOCS = Path(__file__).parent
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
WIDTH, HEIGHT = 12, 24  # of a character, in pixels
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
# In eighths of a character: left, top, right, bottom. The font's own blocks leave seams.
BLOCKS = {
    **{chr(0x2580 + n): (0, 8 - n, 8, 8) for n in range(1, 9)},
    **{chr(0x2590 - n): (0, 0, n, 8) for n in range(1, 8)},
    **{"▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8), "▖": (0, 4, 4, 8)},
    **{"▗": (4, 4, 8, 8), "▘": (0, 0, 4, 4), "▝": (4, 0, 8, 4)},
}


@cache
def glyph(char, is_bold):
    mask = Image.new("L", (WIDTH, HEIGHT))
    canvas = ImageDraw.Draw(mask)
    if char in BLOCKS:
        left, top, right, bottom = (it / 8 for it in BLOCKS[char])
        canvas.rectangle((left * WIDTH, top * HEIGHT, right * WIDTH - 1, bottom * HEIGHT - 1), 255)
    elif "⠀" <= char <= "⣿":
        for bit, (column, row) in enumerate(BRAILLE_DOTS):
            if ord(char) >> bit & 1:
                canvas.circle((3 + 6 * column, 3 + 6 * row), 1.8, 255)
    else:
        has_bold = is_bold and not "─" <= char <= "╿"
        font = ImageFont.truetype(FONTS / f"DejaVuSansMono{'-Bold' if has_bold else ''}.ttf", 20)
        canvas.text((WIDTH / 2, 19), char, 255, font, anchor="ms")
    return mask


def photograph(user):
    strips = user.strips
    image = Image.new("RGB", (strips[0].cell_length * WIDTH, len(strips) * HEIGHT))
    for row, strip in enumerate(strips):
        cells = [(char, segment.style) for segment in strip for char in segment.text]
        for column, (char, style) in enumerate(cells):
            x, y = column * WIDTH, row * HEIGHT
            paper = (style.bgcolor.triplet if style.bgcolor else None) or (0, 0, 0)
            ink = (style.color.triplet if style.color else None) or (255, 255, 255)
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            image.paste(paper, (x, y, x + WIDTH, y + HEIGHT))
            image.paste(ink, (x, y), glyph(char, bool(style.bold)))
            if style.underline:
                image.paste(ink, (x, y + 21, x + WIDTH, y + 22))
    return image


def reduced(images):
    """With one small palette for all, which keeps the files small and a recording steady."""
    sheet = Image.new("RGB", (images[0].width, images[0].height * len(images)))
    for index, image in enumerate(images):
        sheet.paste(image, (0, index * image.height))
    palette = sheet.quantize(255)
    return [
        palette.crop((0, top, sheet.width, top + images[0].height))
        for top in range(0, sheet.height, images[0].height)
    ]


def save(user, name, text):
    """The text is what the tutorial says that the picture shows."""
    user.find(text)
    reduced([photograph(user)])[0].save(DOCS / "pictures" / f"{name}.png", optimize=True)


async def tutorial():
    async with opened("slippery-4x3", MEDIUM, limit=True) as user:
        save(user, "first-step", "step 0")
        await user.run(320)
        await user.press("s")
        save(user, "one-update", "in 0,1 the agent chose right")
        await user.run("3e6")
        save(user, "unstable", "State 1,2  ! unstable")
        await user.press("k")
        await user.run("1e7")
        save(user, "cured", "All 9 states are stable")
        await user.press("4", ">")
        save(user, "bellman", "the two sides")
    async with opened("slippery-4x3", MEDIUM, start="world", eta=0.5) as user:
        await user.press("d", "up", "up")
        save(user, "driving", "waits for a′")


async def recording():
    images, milliseconds = [], []

    async def show(action, duration):
        await action
        images.append(photograph(user))
        milliseconds.append(duration)

    async with opened("slippery-4x3", MEDIUM, steps=318, limit=True) as user:
        for _ in range(5):
            await show(user.press("s"), 900)
        for steps in (200, 500, 1000, 5000, 2e4, 5e4, 1e5, 3e5, 5e5, 1e6, 1e6):
            await show(user.run(int(steps)), 300)
        milliseconds[-1] = 4500
        await user.press("k")
        for steps in (1e5, 3e5, 6e5, 1e6, 2e6, 3e6, 3e6):
            await show(user.run(int(steps)), 300)
        milliseconds[-1] = 4500
    first, *rest = reduced(images)
    first.save(DOCS / "lab.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0)


if __name__ == "__main__":
    (DOCS / "pictures").mkdir(exist_ok=True)
    asyncio.run(tutorial())
    asyncio.run(recording())

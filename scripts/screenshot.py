#!/usr/bin/env python3
"""Draw a terminal screen as a PNG.

    tmux capture-pane -e -p | scripts/screenshot.py workbench.png

Needs Pillow and DejaVu Sans Mono (fonts-dejavu on Debian).
"""

import argparse
import re
import sys
import unicodedata
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

# Foreground and background.
DARK = ((220, 224, 232), (22, 24, 31))
LIGHT = ((36, 41, 47), (255, 255, 255))

BASIC_COLOURS = (
    "1d1f21 cc6666 8abd68 e0b654 6a9fd8 b294bb 70c0b1 c5c8c6 "
    "666666 ff7f7f a6e27f ffd866 82b8ff d6a3e8 8be0d0 ffffff"
)
ESCAPE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\].*?(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]")
SWITCHES = {
    1: ("bold", True),
    22: ("bold", False),
    4: ("underline", True),
    24: ("underline", False),
    7: ("reverse", True),
    27: ("reverse", False),
}

# A font's box characters leave gaps between cells, so they are drawn as arms
# from the centre: left, right, up and down.
ARMS = {
    "─": "lr", "│": "ud", "━": "lr", "┃": "ud", "┄": "lr", "┊": "ud",
    "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu",
    "├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru", "┼": "lrud", "╴": "l", "╶": "r",
}  # fmt: skip
HEAVY, DASHED, ROUNDED = "━┃", "┄┊", "╭╮╰╯"
# Box characters are drawn this many times too large and then shrunk, to smooth the arcs.
OVERSAMPLE = 4


@dataclass(frozen=True)
class Style:
    foreground: Colour | None = None
    background: Colour | None = None
    bold: bool = False
    underline: bool = False
    reverse: bool = False


@dataclass(frozen=True)
class Cell:
    row: int
    column: int
    width: int
    text: str
    style: Style


def indexed_colour(index: int) -> Colour:
    if index < 16:
        red, green, blue = bytes.fromhex(BASIC_COLOURS.split()[index])
        return red, green, blue
    if index >= 232:
        grey = 8 + 10 * (index - 232)
        return grey, grey, grey
    levels, cube = (0, 95, 135, 175, 215, 255), index - 16
    return levels[cube // 36], levels[cube // 6 % 6], levels[cube % 6]


def take_colour(code: int, codes: list[int]) -> Colour | None:
    """Read the colour that an SGR code sets, taking its arguments from codes."""
    if code % 10 == 9:
        return None
    if code % 10 != 8:
        return indexed_colour(code % 10 + (8 if code >= 90 else 0))
    if codes.pop(0) == 5:
        return indexed_colour(codes.pop(0))
    return codes.pop(0), codes.pop(0), codes.pop(0)


def restyle(style: Style, parameters: str) -> Style:
    codes = [int(part.partition(":")[0] or 0) for part in parameters.split(";")]
    while codes:
        code = codes.pop(0)
        if code == 0:
            style = Style()
        elif code in SWITCHES:
            name, on = SWITCHES[code]
            style = Style(**{**vars(style), name: on})
        elif 30 <= code <= 39 or 90 <= code <= 97:
            style = replace(style, foreground=take_colour(code, codes))
        elif 40 <= code <= 49 or 100 <= code <= 107:
            style = replace(style, background=take_colour(code, codes))
        elif code == 58:
            take_colour(code, codes)
    return style


def parse(screen: str) -> list[Cell]:
    """Place each character. As in tmux's captures, a style carries on to the next line."""
    cells: list[Cell] = []
    style, row, column, at = Style(), 0, 0, 0
    while at < len(screen):
        if escape := ESCAPE.match(screen, at):
            if escape[1] is not None:
                style = restyle(style, escape[1])
            at = escape.end()
            continue
        char, at = screen[at], at + 1
        if char == "\n":
            row, column = row + 1, 0
        elif unicodedata.category(char) in ("Mn", "Me", "Cf") and cells:
            cells[-1] = replace(cells[-1], text=cells[-1].text + char)
        else:
            width = 2 if unicodedata.east_asian_width(char) in "WF" else 1
            cells.append(Cell(row, column, width, char, style))
            column += width
    return cells


def box_mask(char: str, width: int, height: int) -> Image.Image:
    """Draw a box character so that its arms reach the very edges of its cell."""
    stroke = max(round(width / 8), 1) * (3 if char in HEAVY else 1)
    # The stroke starts on a whole pixel, so that straight lines stay sharp.
    left, top = (width - stroke) // 2 * OVERSAMPLE, (height - stroke) // 2 * OVERSAMPLE
    w, h, stroke = width * OVERSAMPLE, height * OVERSAMPLE, stroke * OVERSAMPLE
    right, bottom = left + stroke - 1, top + stroke - 1
    mask = Image.new("L", (w, h))
    pen, arms = ImageDraw.Draw(mask), ARMS[char]
    if char in ROUNDED:
        # One corner of a rounded rectangle whose other three lie outside the cell.
        x0, x1 = (left, 3 * w) if "r" in arms else (-2 * w, right)
        y0, y1 = (top, 3 * h) if "d" in arms else (-2 * h, bottom)
        pen.rounded_rectangle((x0, y0, x1, y1), radius=w // 2, outline=255, width=stroke)
    else:
        rectangles = {
            "l": (0, top, right, bottom),
            "r": (left, top, w, bottom),
            "u": (left, 0, right, bottom),
            "d": (left, top, right, h),
        }
        for arm in arms:
            pen.rectangle(rectangles[arm], fill=255)
    if char in DASHED:
        for gap in (1, 3):
            across = (gap * w // 4, 0, (gap + 1) * w // 4, h)
            down = (0, gap * h // 4, w, (gap + 1) * h // 4)
            pen.rectangle(across if "l" in arms else down, fill=0)
    return mask.resize((width, height), Image.Resampling.BOX)


def render(screen: str, size: int, light: bool) -> Image.Image:
    ink, paper = LIGHT if light else DARK
    regular = ImageFont.truetype("DejaVuSansMono.ttf", size)
    bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", size)
    width, height = round(regular.getlength("M")), round(size * 1.3)
    baseline, margin = round(size * 0.98), size
    masks = {char: box_mask(char, width, height) for char in ARMS}

    cells = parse(screen)
    columns = max(cell.column + cell.width for cell in cells)
    rows = screen.removesuffix("\n").count("\n") + 1
    image = Image.new("RGB", (columns * width + 2 * margin, rows * height + 2 * margin), paper)
    pen = ImageDraw.Draw(image)
    for cell in cells:
        x, y, style = margin + cell.column * width, margin + cell.row * height, cell.style
        end = x + cell.width * width - 1
        front, back = style.foreground or ink, style.background or paper
        if style.reverse:
            front, back = back, front
        if back != paper:
            pen.rectangle((x, y, end, y + height - 1), fill=back)
        if cell.text in masks:
            image.paste(front, (x, y), masks[cell.text])
        else:
            font = bold if style.bold else regular
            pen.text((x, y + baseline), cell.text, fill=front, font=font, anchor="ls")
        if style.underline:
            under = y + baseline + size // 6
            pen.line((x, under, end, under), fill=front)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("png", help="the file to write")
    parser.add_argument("--size", type=int, default=20, help="the font's size in pixels")
    parser.add_argument("--light", action="store_true", help="draw on a light background")
    arguments = parser.parse_args()
    screen = sys.stdin.buffer.read().decode(errors="replace")
    if not ESCAPE.sub("", screen).strip():
        parser.error("standard input holds no screen")
    try:
        render(screen, arguments.size, arguments.light).save(arguments.png, optimize=True)
    except OSError as error:
        sys.exit(f"screenshot.py: {error} (is DejaVu Sans Mono installed, and the path writable?)")


if __name__ == "__main__":
    main()

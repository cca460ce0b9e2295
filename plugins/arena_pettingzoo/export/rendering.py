"""The main part of a scene as text or as pixels, drawn as the terminal app draws it."""

from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from arena.scene import Scene, Table
from arena_tournaments.views.entrant_colours import Badges
from arena_tui.render.canvas import Canvas
from arena_tui.render.scene import picture
from arena_tui.render.theme import DARK, Theme

COLUMNS, ROWS = 80, 28
CELL_WIDTH, CELL_HEIGHT = 8, 16


def as_text(scene: Scene, labels: list[str]) -> str:
    canvas = _draw(scene, labels)
    return "\n".join("".join(run.text for run in canvas.line(row)) for row in range(ROWS))


def as_pixels(scene: Scene, labels: list[str]) -> NDArray[np.uint8]:
    """Give an RGB image, which has the same size in every game."""
    canvas = _draw(scene, labels)
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT), DARK.paper)
    for row in range(ROWS):
        left, top = 0, row * CELL_HEIGHT
        for text, style, _ in canvas.line(row):
            ink = style.color.name if style and style.color else DARK.text
            if style and style.bgcolor:
                box = left, top, left + len(text) * CELL_WIDTH, top + CELL_HEIGHT
                image.paste(style.bgcolor.name, box)
            for character in text:
                if character != " ":
                    image.paste(ink, (left, top), _glyph(character))
                left += CELL_WIDTH
    return np.array(image)


def _draw(scene: Scene, labels: list[str]) -> Canvas:
    part = scene[0] if scene else Table("This arena draws nothing", [], [])
    return picture(part, COLUMNS, ROWS, Theme(DARK, Badges(tuple(labels), tuple(labels))))


@cache
def _glyph(character: str) -> Image.Image:
    """Draw one cell in a font that comes with matplotlib. Lines are made of braille dots."""
    is_braille = "\u2800" <= character <= "\u28ff"
    name = "DejaVuSans.ttf" if is_braille else "DejaVuSansMono.ttf"
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), 13)
    mask = Image.new("L", (CELL_WIDTH, CELL_HEIGHT))
    ImageDraw.Draw(mask).text((0, 0), character, 255, font)
    return mask

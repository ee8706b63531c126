"""Break names into lines, by the widths of DejaVu Sans. A page's own font is seldom wider."""

import re
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font

from causegraph.workbench.pictures.diagram import Box

SIZE, LEADING = 14, 17
CAPTION_SIZE, CAPTION_LEADING = 12, 16
PADDING = 8
_MOST_LINES = 6
# XML has no way to write most of these, and the rest would turn a line round.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


@cache
def _font() -> FT2Font:
    font = FT2Font(str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"))
    font.set_size(100, 72)
    return font


@cache
def _ems(letter: str) -> float:
    index = _font().get_char_index(ord(letter))
    return _font().load_glyph(index).linearHoriAdvance / 65536 / 100 if index else 1


@lru_cache(1 << 16)
def width_of(text: str, size: int = SIZE) -> float:
    return size * sum(map(_ems, text))


def lines_of(text: str, room: float, size: int = SIZE, most: int = _MOST_LINES) -> list[str]:
    """A word that is too long for a line is broken. A text that is too long ends in dots."""
    lines: list[str] = []
    left = 0.0
    for word in printable(text[:1000]).split():
        if (needed := width_of(word, size) + width_of(" ", size)) <= left:
            lines[-1] += f" {word}"
            left -= needed
            continue
        while width_of(word, size) > room:
            cut = next(at for at in range(1, len(word)) if width_of(word[: at + 1], size) > room)
            lines.append(word[:cut])
            word = word[cut:]
        lines.append(word)
        left = room - width_of(word, size)
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1][:-1]}…"]


def box_lines(box: Box, width: int) -> tuple[list[str], list[str]]:
    """The lines of its caption, which is bold and so a tenth wider, and those of its name."""
    room = width - 2 * PADDING
    caption = " · ".join(filter(None, (box.caption, box.tally)))
    return lines_of(caption, room / 1.12, CAPTION_SIZE), lines_of(box.name, room)


def box_height(box: Box, width: int) -> int:
    caption, name = box_lines(box, width)
    return len(caption) * CAPTION_LEADING + max(len(name), 1) * LEADING + 2 * PADDING

"""Paint a drawing, and the bars beside a bow-tie, as SVG or PNG with matplotlib."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch, Polygon, Rectangle
from matplotlib.path import Path

from causegraph.records.bow_ties import FEW_CASES, BowTie, periods_of, tally
from causegraph.workbench.pictures import lettering
from causegraph.workbench.pictures.diagram import INKS, LOOKS, Arrow, Box, Drawing, Frame, Point
from causegraph.workbench.pictures.lettering import CAPTION_LEADING, CAPTION_SIZE, LEADING, SIZE

_SETTINGS = {
    "svg.fonttype": "none",  # Names stay text, to be searched and edited.
    "svg.hashsalt": "causegraph",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
}
_MARGIN, _TITLE_SIZE, _NARROWEST, _SHARPNESS, _MOST_PIXELS = 20, 20, 640, 2, 8000
_BARS_WIDTH, _TREND_WIDTH, _ROW, _MOST_BARS = 330, 144, 40, 15
_TEXT, _GREY, _PALE = "#1c1c1c", "#595959", "#d5d5d5"
_DASHES: dict[str, Any] = {"real": None, "unreal": (7, 5), "tie": (1.5, 4)}


def _legend(arrows: Sequence[Arrow], has_counts: bool) -> Iterator[str]:
    if any(arrow.line != "tie" for arrow in arrows):
        yield "An arrow enables, and a line that ends in a bar blocks."
    if has_counts and arrows:
        yield "The thicker a line, the more cases."
    if any(arrow.line == "unreal" for arrow in arrows):
        yield "Dashed: proposed, ruled out or without effect."
    if any(arrow.line == "tie" for arrow in arrows):
        yield "Dotted: it has this role, but no link was found."
    if any(len(arrow.links) > 1 for arrow in arrows):
        yield "A number counts the steps between."


class _Canvas:
    """One unit is a point, and heights count downwards."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width / 72, height / 72))
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self._axes.set_axis_off()
        self.x, self.y = 0.0, 0.0  # Where the next things are measured from.

    def text(self, x: float, y: float, words: str, size: int = SIZE, **style: Any) -> None:
        style = {"color": _TEXT, "va": "center_baseline"} | style
        self._axes.text(self.x + x, self.y + y, words, fontsize=size, **style)

    def bar(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._axes.add_artist(Rectangle((self.x + x, self.y + y), width, height, fc=colour))

    def box(self, box: Box, frame: Frame) -> None:
        look = LOOKS[box.part]
        shape = FancyBboxPatch(
            (self.x + frame.left, self.y + frame.top),
            frame.width,
            frame.height,
            boxstyle=f"round,pad=0,rounding_size={look.radius}",
            facecolor=look.fill,
            edgecolor=look.ink,
            linewidth=look.border,
            linestyle="--" if look.is_dashed else "-",
        )
        self._axes.add_artist(shape)
        caption, name = lettering.box_lines(box, frame.width)
        x = frame.left + frame.width / 2
        y = frame.top + (frame.height - len(caption) * CAPTION_LEADING - len(name) * LEADING) / 2
        for line in caption:
            y += CAPTION_LEADING
            self.text(x, y - 9, line, CAPTION_SIZE, ha="center", color=look.ink, weight="bold")
        for line in name:
            y += LEADING
            self.text(x, y - 9, line, ha="center")

    def arrow(self, arrow: Arrow, path: Sequence[Point]) -> None:
        points, ink = (
            [(self.x + x, self.y + y) for x, y in path],
            _GREY if arrow.line == "tie" else INKS[arrow.sign],
        )
        dashes = _DASHES[arrow.line]
        line = Path(points, [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)])
        style: Any = (0, [each / arrow.width for each in dashes]) if dashes else "-"
        self._axes.add_artist(PathPatch(line, fc="none", ec=ink, lw=arrow.width, linestyle=style))
        (x, y), before = points[-1], next((p for p in points[::-1] if p != points[-1]), points[0])
        turn = math.atan2(y - before[1], x - before[0])
        cosine, sine = math.cos(turn), math.sin(turn)
        half = max(arrow.width / 2 + 2.5, 5)
        head = (
            [(0, -half), (10, 0), (0, half)]
            if arrow.sign > 0
            else [(0, -7), (4, -7), (4, 7), (0, 7)]
        )
        if arrow.line != "tie":
            corners = [(x + a * cosine - b * sine, y + a * sine + b * cosine) for a, b in head]
            self._axes.add_artist(Polygon(corners, fc=ink))
        if len(arrow.links) > 1:
            first = (len(path) - 1) // 6 * 3
            at = 0.5 * ((len(path) - 1) // 3 % 2)
            weights = (1 - at) ** 3, 3 * at * (1 - at) ** 2, 3 * at**2 * (1 - at), at**3
            x, y = (
                sum(w * p[n] for w, p in zip(weights, path[first:], strict=False)) for n in (0, 1)
            )
            self._axes.add_artist(Circle((self.x + x, self.y + y), 9, fc="white", ec=ink))
            self.text(x, y - 1, str(len(arrow.links) - 1), CAPTION_SIZE, ha="center")


def _paint_bars(canvas: _Canvas, bow_tie: BowTie) -> None:
    bars, periods = bow_tie.bars[:_MOST_BARS], periods_of(bow_tie.cases)
    totals, left = tally(bow_tie.cases, periods), _BARS_WIDTH + 16
    shares = [
        [
            min(n / max(total, 1), 1)
            for n, total in zip(tally(bar.cases, periods), totals, strict=True)
        ]
        for bar in bars
    ]
    is_thin = [total < min(FEW_CASES, max(totals)) for total in totals]
    firm = (share for own in shares for share, thin in zip(own, is_thin, strict=True) if not thin)
    highest = max(firm, default=0) or 1
    more = f" (the first {len(bars)} of {len(bow_tie.bars):,})" * (len(bow_tie.bars) > len(bars))
    canvas.text(0, 8, bow_tie.bars_title + more, weight="bold")
    if periods:
        canvas.text(left, 8, f"Share, 0 to {highest:.0%}", CAPTION_SIZE, color=_GREY)
        canvas.text(left, 24, periods[0].first, CAPTION_SIZE, color=_GREY)
        canvas.text(
            left + _TREND_WIDTH, 24, periods[-1].last, CAPTION_SIZE, color=_GREY, ha="right"
        )
    most = max(len(bar.cases) for bar in bars)
    for at, (bar, own) in enumerate(zip(bars, shares, strict=True)):
        x, y, ink = 14 * min(bar.level, 3), 36 + _ROW * at, LOOKS[bar.part].ink
        name = lettering.lines_of(bar.name, _BARS_WIDTH - x - 50, most=1)
        canvas.text(x, y + 9, "".join(name))
        canvas.text(_BARS_WIDTH, y + 9, f"{len(bar.cases):,}", ha="right", weight="bold")
        canvas.bar(x, y + 22, (_BARS_WIDTH - 42) * len(bar.cases) / most, 8, ink)
        for number, share in enumerate(own):
            width, height = _TREND_WIDTH / len(own), 28 * min(share / highest, 1)
            if totals[number]:
                canvas.bar(left + number * width, y + 30, width - 2, 1, _GREY)
                canvas.bar(
                    left + number * width,
                    y + 30 - height,
                    width - 2,
                    height,
                    _PALE if is_thin[number] else ink,
                )


def painted(title: str, drawing: Drawing, bow_tie: BowTie | None, format: str) -> bytes:
    bars = min(len(bow_tie.bars), _MOST_BARS) if bow_tie else 0
    trend = (16 + _TREND_WIDTH) * bool(bow_tie and periods_of(bow_tie.cases))
    width = max(drawing.width + (32 + _BARS_WIDTH + trend) * bool(bars), _NARROWEST)
    height = max(drawing.height, 36 + _ROW * bars if bars else 0)
    heading = lettering.lines_of(title, width / 1.12, _TITLE_SIZE, 2)
    notes = [*(bow_tie.remarks if bow_tie else ()), *_legend(drawing.diagram.arrows, bool(bow_tie))]
    notes = notes if drawing.frames else ["No causal story was found in it."]
    totals = tally(bow_tie.cases, periods_of(bow_tie.cases)) if bow_tie else []
    if any(0 < total < min(FEW_CASES, max(totals)) for total in totals):
        notes.append("A grey column stands on very few cases.")
    footer = lettering.lines_of(" ".join(notes), width, CAPTION_SIZE)
    top = _MARGIN + 26 * len(heading) + 14
    size = width + 2 * _MARGIN, top + height + 14 + CAPTION_LEADING * len(footer) + _MARGIN
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Of a script that the font lacks.
        canvas = _Canvas(*size)
        for at, line in enumerate(heading):
            canvas.text(_MARGIN, _MARGIN + 26 * at + 10, line, _TITLE_SIZE, weight="bold")
        for at, line in enumerate(footer):
            y = top + height + 22 + CAPTION_LEADING * at
            canvas.text(_MARGIN, y, line, CAPTION_SIZE, color=_GREY)
        canvas.x, canvas.y = _MARGIN, top + (height - drawing.height) / 2
        for arrow, path in zip(drawing.diagram.arrows, drawing.paths, strict=True):
            canvas.arrow(arrow, path)
        for box, frame in zip(drawing.diagram.boxes, drawing.frames, strict=True):
            canvas.box(box, frame)
        if bow_tie and bars:
            canvas.x, canvas.y = _MARGIN + drawing.width + 32, top
            _paint_bars(canvas, bow_tie)
        file, unstamped = io.BytesIO(), {"Date": None} if format == "svg" else {}
        dots = 72 * min(_SHARPNESS, _MOST_PIXELS / max(size))
        canvas.figure.savefig(file, format=format, dpi=dots, metadata=unstamped)
    return file.getvalue()

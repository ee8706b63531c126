"""A scanned page's lines, by RapidOCR. That is an extra, and is loaded at the first scan."""

import math
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from causegraph.loader.pdf.lines import Line, Page, group_rows, guess_sizes

_LONGEST_SIDE = 1700  # Pixels, whatever the size of the page.
_SURE = 0.8


@cache
def engine() -> Any:
    """None without the extra. It is told where its own models are, so it never fetches one."""
    import causegraph.models.backend.onnx_runtime  # noqa: F401, PLC0415 (It turns telemetry off.)

    try:
        import rapidocr  # noqa: PLC0415
    except ImportError:
        return None
    models = Path(rapidocr.__file__).parent / "models"
    paths = {
        f"{job}.model_path": str(path)
        for job in ("Det", "Cls", "Rec")
        for path in sorted(models.glob(f"*_{job.lower()}_*.onnx"))
    }
    options = {"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0}
    return rapidocr.RapidOCR(params=paths | options) if len(paths) == 3 else None


def _pixels(page: Any, side: int, rotation: int = 0) -> Any:
    bitmap = page.render(scale=side / max(1, *page.get_size()), rotation=rotation)
    return bitmap.to_numpy().copy()


def is_blank(page: Any) -> bool:
    """A scanner also makes pictures of empty sheets."""
    return bool(np.ptp(_pixels(page, 500).mean(axis=2)) < 24)


def _is_upright(box: Any, text: str) -> bool:
    width, height = np.ptp(box, axis=0)
    return width > height * (1 if len(text) > 3 else 0.3)


def _recognise(page: Any, rotation: int) -> tuple[list[tuple[Any, str]], int]:
    """The boxes and texts that are upright and sure, and how many were found in all."""
    found = engine()(_pixels(page, _LONGEST_SIDE, rotation))
    if not getattr(found, "txts", None):
        return [], 0
    scale = max(page.get_size()) / _LONGEST_SIDE
    return [
        (box * scale, text.strip())
        for box, text, score in zip(found.boxes, found.txts, found.scores, strict=True)
        if score > _SURE and text.strip() and _is_upright(box, text)
    ], len(found.txts)


def read_scan(page: Any, number: int) -> Page:
    """A sheet that was fed in sideways or upside down is turned, and a crooked one is levelled."""
    best: list[tuple[Any, str]] = []
    height = page.get_height()
    for rotation in 0, 90, 270, 180:
        found, count = _recognise(page, rotation)
        if sum(len(text) for _, text in found) > sum(len(text) for _, text in best):
            best, height = found, page.get_size()[rotation % 180 == 0]
        if len(found) >= 0.6 * count:
            break
    slopes = [math.atan2(*(box[1] - box[0])[::-1]) for box, text in best if len(text) > 20]
    slope = median(slopes or [0])
    level = np.array([[math.cos(slope), -math.sin(slope)], [math.sin(slope), math.cos(slope)]])
    lines = []
    for box, text in best:
        xs, ys = (box @ level).T
        pad = float(np.ptp(ys)) / 8
        left, right = float(xs.min()) + pad, float(xs.max()) - pad
        lines.append(Line(text, left, right, float(ys.mean()) + 2 * pad, 0, number))
    guess_sizes(lines)
    return Page(height, group_rows(lines))

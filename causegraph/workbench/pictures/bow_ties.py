"""A bow-tie in three columns, and a schema that no document follows in layers."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from causegraph.records.bow_ties import LEFT, BowTie, Count
from causegraph.records.schema import Schema
from causegraph.workbench.pictures.diagram import Arrow, Box, Diagram, Drawing, Frame
from causegraph.workbench.pictures.layers import in_layers
from causegraph.workbench.pictures.lettering import box_height

CENTRE = "centre"
_SIDE, _MIDDLE, _REACH, _GAP, _MARGIN = 216, 136, 80, 8, 4
_THINNEST, _THICKEST, _HEAD, _BETWEEN_ENDS = 1, 10, 11, 17


def _arrow(key: str, spoke: Count, most: int) -> Arrow:
    ends = (CENTRE, key) if spoke.part == "aftermath" else (key, CENTRE)
    width = round(_THINNEST + (_THICKEST - _THINNEST) * len(spoke.cases) / most, 1)
    is_unreal = spoke.part in ("failed", "proposal")
    return Arrow(*ends, spoke.sign, "unreal" if is_unreal else "real", width=width)


def _column(boxes: Sequence[Box], left: int) -> list[Frame]:
    """Its frames, around a height of zero."""
    heights = [box_height(box, _SIDE) for box in boxes]
    tops = [0, *accumulate(height + _GAP for height in heights)]
    middle = (tops[-1] - _GAP) // 2
    return [Frame(left, top - middle, _SIDE, h) for top, h in zip(tops, heights, strict=False)]


def bow_tie_drawing(bow_tie: BowTie) -> Drawing:
    """A spoke's box has the spoke's place among them as its key."""
    spokes, cases = bow_tie.spokes, len(bow_tie.cases)
    centre = Box(CENTRE, bow_tie.name, "centre", tally=f"{cases:,} case{'s' * (cases != 1)}")
    boxes = [Box(str(n), s.name, s.part, tally=f"{len(s.cases):,}") for n, s in enumerate(spokes)]
    sides = [[box for box in boxes if (box.part in LEFT) == is_left] for is_left in (True, False)]
    height = max(box_height(centre, _MIDDLE), _BETWEEN_ENDS * max(map(len, sides)) + _GAP)
    middle = Frame(_MARGIN + _SIDE + _REACH, -height // 2, _MIDDLE, height)
    columns = _column(sides[0], _MARGIN), _column(sides[1], middle.left + _MIDDLE + _REACH)
    down = _MARGIN - min(frame.top for frame in (middle, *columns[0], *columns[1]))
    most = max((len(spoke.cases) for spoke in spokes), default=1)
    arrows, paths = [], []
    for way, own, column in zip((1, -1), sides, columns, strict=True):
        for at, (box, frame) in enumerate(zip(own, column, strict=True)):
            arrows.append(arrow := _arrow(box.key, spokes[int(box.key)], most))
            outer = frame.left + _SIDE * (way > 0), down + frame.top + frame.height // 2
            spread = round(_BETWEEN_ENDS * (at - (len(own) - 1) / 2))
            inner = middle.left + _MIDDLE * (way < 0), down + spread
            (x, y), (far_x, far_y) = (inner, outer) if arrow.source == CENTRE else (outer, inner)
            far_x -= _HEAD if far_x > x else -_HEAD
            bend = (x + far_x) // 2
            paths.append([(x, y), (bend, y), (bend, far_y), (far_x, far_y)])
    frames = [f._replace(top=f.top + down) for f in (*columns[0], middle, *columns[1])]
    return Drawing(
        Diagram([*sides[0], centre, *sides[1]], arrows),
        2 * (_MARGIN + _SIDE + _REACH) + _MIDDLE,
        2 * down,
        frames,
        paths,
    )


def schema_drawing(schema: Schema, parts: Mapping[str, str]) -> Drawing:
    """Its steps, each in the look of its part, joined by its own links."""
    boxes = [Box(step.id, step.label, parts[step.id]) for step in schema.nodes]
    arrows = [Arrow(e.source, e.target, 1 if e.relation == "ENABLES" else -1) for e in schema.edges]
    return in_layers(Diagram(boxes, arrows))

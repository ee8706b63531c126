"""Lay a diagram out in layers from left to right, with the Graphviz that pygraphviz carries.

Graphviz is given only numbers and sizes, so no text of the user's can be read as its markup.
"""

from collections.abc import Iterator, Sequence

import pygraphviz

from causegraph.workbench.pictures.diagram import LOOKS, Diagram, Drawing, Frame
from causegraph.workbench.pictures.lettering import box_height

PAGE_WIDTH, MOST_LAYERS = 1200, 7
_WIDEST, _NARROWEST, _MARGIN = 290, 134, 4
_GAP = 0.28  # Between layers, as a share of a box's width.
_INCH = 72


def _edges(diagram: Diagram) -> list[tuple[int, int, str]]:
    """The places of the left and right box of each arrow, and its attributes."""
    number = {box.key: at for at, box in enumerate(diagram.boxes)}
    sides, edges = [LOOKS[box.part].side for box in diagram.boxes], []
    for at, arrow in enumerate(diagram.arrows):
        ends = number[arrow.source], number[arrow.target]
        first, second = (sides[end] for end in ends)
        # A fix is drawn after the trouble that it blocks, so its arrow runs back.
        is_back = first is not None and second is not None and first > second
        way = "none" if arrow.line == "tie" else "back" if is_back else "forward"
        left, right = ends[::-1] if is_back else ends
        # The colour comes back in the output, and so says which arrow a path belongs to.
        edges.append((left, right, f'dir={way}, color="#{at:06x}{is_back:02x}"'))
    if sides.count(0) == 1:  # What follows the outcome lies after it, whatever it is joined to.
        centre = sides.index(0)
        apart = {right for _, right, _ in edges} - {b for a, b, _ in edges if a == centre}
        edges += [(centre, at, "style=invis, weight=0") for at in sorted(apart) if sides[at] == 1]
    return edges


def _depth(edges: Sequence[tuple[int, int, str]]) -> int:
    """The number of boxes on the longest chain, with each loop cut where it closes."""
    depths: dict[int, int] = {}

    def depth(box: int) -> int:
        if box not in depths:
            depths[box] = 0
            depths[box] = 1 + max((depth(b) for a, b, _ in edges if a == box), default=0)
        return depths[box]

    return max((depth(left) for left, _, _ in edges), default=1)


def _source(
    edges: Sequence[tuple[int, int, str]], width: int, heights: Sequence[int]
) -> Iterator[str]:
    yield f"digraph {{ rankdir=LR; ranksep={_GAP * width / _INCH}; nodesep=0.16;"
    yield f'node [shape=box, fixedsize=true, label="", width={width / _INCH}];'
    yield from (f"{at} [height={height / _INCH}];" for at, height in enumerate(heights))
    yield from (f"{left} -> {right} [{attributes}];" for left, right, attributes in edges)
    yield "}"


def in_layers(diagram: Diagram) -> Drawing:
    """Its boxes are as wide as lets it fit a page, so long as their names can be read."""
    if not diagram.boxes:
        return Drawing(diagram)
    layers = _depth(edges := _edges(diagram))
    fitting = (PAGE_WIDTH - 4 * _MARGIN) / (layers + _GAP * (layers - 1))
    width = int(min(max(fitting, _NARROWEST), _WIDEST)) // 2 * 2
    heights = [box_height(box, width) for box in diagram.boxes]
    graph = pygraphviz.AGraph(string="\n".join(_source(edges, width, heights)))
    plain = graph.draw(format="plain", prog="dot").decode().replace("\\\n", "")
    [_, _, across, down], *rows = map(str.split, plain.splitlines())

    def point(x: str, y: str) -> tuple[int, int]:
        return round(float(x) * _INCH + _MARGIN), round((float(down) - float(y)) * _INCH + _MARGIN)

    frames, paths = {}, {}
    for row in rows:
        if row[0] == "node":
            (x, y), height = point(*row[2:4]), heights[int(row[1])]
            frames[int(row[1])] = Frame(x - width // 2, y - height // 2, width, height)
        elif row[0] == "edge" and row[-2] != "invis":
            path = list(map(point, row[4:-2:2], row[5:-2:2]))
            colour = row[-1].strip('"#')
            paths[int(colour[:6], 16)] = path[::-1] if int(colour[6:], 16) else path
    right, bottom = point(across, "0")
    return Drawing(
        diagram,
        right + _MARGIN,
        bottom + _MARGIN,
        [frames[at] for at in range(len(diagram.boxes))],
        [paths[at] for at in range(len(diagram.arrows))],
    )

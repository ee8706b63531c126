"""What a picture shows, and where on it each thing lies. Lengths are in CSS pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[int, int]
# A link happened or is "unreal". A "tie" is no link: it only puts a box on its side of the outcome.
Line = Literal["real", "unreal", "tie"]


class Look(NamedTuple):
    """How the boxes of one part are drawn. `side` is -1 before the outcome, and 1 after it."""

    caption: str
    side: int | None
    fill: str
    ink: str
    border: float = 1.5
    radius: int = 4
    is_dashed: bool = False


# The inks are darkened from Okabe and Ito's colours, so that a caption can be read on its fill.
LOOKS = {
    "cause": Look("Cause", -1, "#fff1d6", "#8a5a00", 2),
    "omission": Look("Missing safeguard", -1, "#fbe6f1", "#93386b", 2, is_dashed=True),
    "step": Look("Step", -1, "#f3f3f3", "#555555", 1),
    "failed": Look("Did not work", -1, "#ffffff", "#93386b", radius=16, is_dashed=True),
    "ruled out": Look("Ruled out", -1, "#ffffff", "#666666", 1, is_dashed=True),
    "outcome": Look("Outcome", 0, "#fde3d3", "#a84400", 3.5),
    "centre": Look("", 0, "#fde3d3", "#a84400", 3.5),
    "aftermath": Look("Aftermath", 1, "#e1f1fb", "#005a8e"),
    "fix": Look("Fix", 1, "#ddf5ec", "#006b4e", 2, 16),
    "proposal": Look("Proposal", 1, "#ffffff", "#006b4e", radius=16, is_dashed=True),
    "other": Look("", None, "#ffffff", "#666666", 1),
}
INKS = {1: "#44607a", -1: "#006b4e"}  # Of an arrow, by its sign.


class Box(NamedTuple):
    """`part` is a key of `LOOKS`. `note` follows its caption, and then `tally`."""

    key: str
    name: str
    part: str
    note: str = ""
    tally: str = ""

    @property
    def caption(self) -> str:
        return ", ".join(filter(None, (LOOKS[self.part].caption, self.note)))


class Arrow(NamedTuple):
    """`links` are the places, among a graph's edges, of the chain that it stands for."""

    source: str
    target: str
    sign: int = 1
    line: Line = "real"
    links: Sequence[int] = ()
    width: float = 1.6


@dataclass
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]


class Frame(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass
class Drawing:
    """A frame for each of a diagram's boxes, and for each arrow, the points of a Bezier path.

    A path stops short of its target, to leave room for its head.
    """

    diagram: Diagram
    width: int = 0
    height: int = 0
    frames: list[Frame] = field(default_factory=list)
    paths: list[list[Point]] = field(default_factory=list)

    @property
    def layers(self) -> int:
        return len({frame.left for frame in self.frames})

"""A diagram as a Mermaid flowchart, in the fence by which Markdown knows one."""

import re
from collections.abc import Iterator

from causegraph.workbench.pictures.diagram import LOOKS, Arrow, Diagram
from causegraph.workbench.pictures.lettering import printable

# Anything else could be read as Mermaid's own syntax, or as HTML, Markdown, an icon or a formula.
_MARKUP = re.compile(r"[^\w ,.'()/?+-]|_|^[-+]|(?<=^\d)[.)]|(?<=www)\.")
_SHAPES = {"outcome": '{{"%s"}}', "fix": '(["%s"])', "proposal": '(["%s"])', "failed": '(["%s"])'}


def _text(words: str) -> str:
    return _MARKUP.sub(lambda found: f"#{ord(found[0])};", printable(words))


def _line(arrow: Arrow) -> str:
    if arrow.line == "tie":
        return "-.-"
    is_real, passed = arrow.line == "real", len(arrow.links) - 1
    words = [] if arrow.sign > 0 else ["blocks"]
    words = words if is_real else [f"would {'enable' if arrow.sign > 0 else 'block'}"]
    words += [f"through {passed} more"] * (passed > 0)
    label = f'|"{", ".join(words)}"|' * bool(words)
    return f"{'--' if is_real else '-.-'}{'>' if arrow.sign > 0 else 'x'}{label}"


def _lines(diagram: Diagram) -> Iterator[str]:
    names = {box.key: f"n{at}" for at, box in enumerate(diagram.boxes, 1)}
    for box in diagram.boxes:
        label = f"{box.caption}: " * bool(box.caption) + _text(box.name)
        shape = _SHAPES.get(box.part, '["%s"]') % label
        yield f"{names[box.key]}{shape}:::{box.part.replace(' ', '_')}"
    if not diagram.boxes:
        yield 'n1["No causal story was found."]'
    for arrow in diagram.arrows:
        yield f"{names[arrow.source]} {_line(arrow)} {names[arrow.target]}"
    for part in dict.fromkeys(box.part for box in diagram.boxes):
        look = LOOKS[part]
        dashes = ",stroke-dasharray:5 4" * look.is_dashed
        style = f"fill:{look.fill},stroke:{look.ink},stroke-width:{look.border:g}px,color:#1c1c1c"
        yield f"classDef {part.replace(' ', '_')} {style}{dashes}"


def flowchart(diagram: Diagram) -> str:
    return "\n".join(["```mermaid", "flowchart LR", *(f"  {n}" for n in _lines(diagram)), "```"])

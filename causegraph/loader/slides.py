"""The slides of a PPTX file, each as a page: its title, its shapes from the top, and its notes."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER

from causegraph.loader.packed import blaming_damage, open_zip
from causegraph.loader.prose import Block, Prose

_MARGINS = PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER
_WORDS = "./*[not(a:rPr[@strike='sngStrike' or @strike='dblStrike'])]/a:t | ./a:br"


def _paragraphs(frame: Any) -> list[str]:
    parts = (paragraph._p.xpath(_WORDS) for paragraph in frame.paragraphs)
    texts = (" ".join("".join(part.text or " " for part in some).split()) for some in parts)
    return list(filter(None, texts))


def _blocks(shapes: Any, title: Any = None) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda each: (each != title, each.top or 0, each.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _blocks(shape.shapes)
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                cells = (" ".join(_paragraphs(cell.text_frame)) for cell in row.cells)
                yield Block(" | ".join(filter(None, cells)))
        elif shape == title:
            yield Block(" ".join(_paragraphs(shape.text_frame)), level=1)
        elif shape.has_text_frame and not (
            shape.is_placeholder and shape.placeholder_format.type in _MARGINS
        ):
            for at, text in enumerate(_paragraphs(shape.text_frame)):
                yield Block(text, is_item=at > 0 and not text.endswith(":"))


def read(data: bytes) -> Prose:
    open_zip(data, "PPTX")
    blocks = []
    with blaming_damage("PPTX"):
        for slide in Presentation(BytesIO(data)).slides:
            blocks += [Block("", page_starts=[0]), *_blocks(slide.shapes, slide.shapes.title)]
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                blocks += map(Block, _paragraphs(notes))
    return Prose(blocks)

"""What every reader of a whole-file format returns, and how that becomes the stored text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from causegraph.records.graph_parts import Heading

_ENDED = re.compile(r"[.!?;,:][\"'\u201d\u2019)]*$")
_SHORT_LIST = 600  # Characters. A longer list would make too long a sentence to quote.


@dataclass
class Block:
    """A paragraph, a table's row, a list's item, or a heading if it has a `level`, from 1.

    `page_starts` has, for each page that begins in it, the offset in `text` at which it does.
    """

    text: str
    level: int = 0
    is_item: bool = False
    page_starts: list[int] = field(default_factory=list)


@dataclass
class Prose:
    """A file's blocks in reading order. `date` is as the file states it, in its `date_source`."""

    blocks: list[Block]
    title: str | None = None
    date: str | None = None
    date_source: str | None = None

    def opening_heading(self) -> str | None:
        first = next((block for block in self.blocks if block.text), None)
        return first.text if first and first.level else None


def _gaps(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Each block, with what comes before it. A list runs on from a line that ends in a colon."""
    before = ""
    for are_items, group in groupby(blocks, lambda block: block.is_item):
        some = list(group)
        runs_on = are_items and before.endswith(":")
        is_short = sum(len(block.text) for block in some) <= _SHORT_LIST
        for block in some:
            if runs_on and (is_short or block is some[0]):
                yield " " if _ENDED.search(before) else "; ", block
            else:
                yield "\n\n", block
            before = "" if block.level else block.text


def assemble(blocks: Iterable[Block]) -> tuple[str, list[Heading], list[int]]:
    """The text, its headings, and the offset at which each page starts."""
    parts, headings, page_starts, size = [], [], [], 0
    for gap, block in _gaps(block for block in blocks if block.text or block.page_starts):
        gap = gap if size and block.text else ""
        start, size = size + len(gap), size + len(gap) + len(block.text)
        parts += [gap, block.text]
        page_starts += [start + at for at in block.page_starts]
        if block.level and block.text:
            headings.append(Heading(start=start, end=size, level=block.level))
    return "".join(parts), headings, page_starts

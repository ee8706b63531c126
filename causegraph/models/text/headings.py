"""Which sentences of a text head its sections."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from causegraph.models.text.passage import Passage
from causegraph.records.graph_parts import Span

# A line of up to eight words that opens with a capital, and has no full stop.
_SHORT_LINE = re.compile(
    r"(?m)^[#=* \t]*+(?:[\d.]++ ++)?([A-Z])\S*+(?: ++\S++){0,7}(?<![.,;])[ \t\r]*+$"
)


def heading_sentences(passage: Passage, marked: Sequence[Span]) -> set[int]:
    """Those that the file `marked`. A text with no marks is judged by its lines."""
    lines = _SHORT_LINE.finditer(passage.text)
    starts = [each.start for each in marked] or [line.start(1) for line in lines]
    return {bisect_right(passage.sentences, at, key=lambda each: each[0]) - 1 for at in starts}

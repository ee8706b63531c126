"""The events of some documents, side by side, so that all are compared at once."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from causegraph.models.text.words import lemmas
from causegraph.records.kinds import EVENT, NO_NODE
from causegraph.records.signed_graph import Array, unit
from causegraph.records.story import Story, StoryNode

SHORT_TEXT = 2500  # Characters. A longer text may tell more than one story.
_CONTEXT = 500  # Characters before an event's sentence.
_WORDS_BEFORE = re.compile(r"(?:[\w#'\u2019-]+ ){0,4}[\w'\u2019-]*$")
_WORDS_AFTER = re.compile(
    r"[\w'\u2019-]*(?:(?: [\w#'\u2019-]+){0,4} [\w'\u2019-]{4,})?"
)  # It ends on no small word.
_REACH = 60


@lru_cache(1 << 14)
def lemma_set(text: str) -> frozenset[str]:
    return frozenset(lemmas(text))


class EventTable:
    """An event is known by its row. `rows` has those of each story."""

    def __init__(self, stories: Sequence[Story]) -> None:
        self.stories = stories
        self._events = np.frombuffer(b"".join(story.events.tobytes() for story in stories), EVENT)
        ends = np.cumsum([0, *(len(story.events) for story in stories)]).tolist()
        self.rows = [range(*both) for both in pairwise(ends)]
        self.owners = [story for story in stories for _ in range(len(story.events))]
        self.happened: list[bool] = self._events["happened"].tolist()
        self.nodes: list[StoryNode | None] = [
            None if position == NO_NODE else story.nodes[position]
            for story, position in zip(self.owners, self._events["node"].tolist(), strict=True)
        ]
        self._spans = self._events[["start", "end", "quote_start", "quote_end"]].tolist()

    def __len__(self) -> int:
        return len(self._events)

    @cached_property
    def vectors(self) -> Array:
        return unit(self._events["vector"].astype(np.float32))

    def mentioned(self, row: int, rows: range) -> int | None:
        """The row of the node that these words mention again, among the `rows` of their story."""
        if (position := self._events["mention_of"][row]) == NO_NODE:
            return None
        return next((at for at in rows if (n := self.nodes[at]) and n.position == position), None)

    def trigger(self, row: int) -> tuple[int, int]:
        return self._spans[row][:2]

    def sentence(self, row: int) -> tuple[int, int]:
        return self._spans[row][2:]

    def quote(self, row: int) -> str:
        return self.owners[row].text[slice(*self.sentence(row))]

    def name(self, row: int) -> str:
        """An event that is no node is named by the words around its trigger."""
        if node := self.nodes[row]:
            return node.name
        text, (start, end, first, last) = self.owners[row].text, self._spans[row]
        before = _WORDS_BEFORE.search(text, max(first, start - _REACH), start)
        after = _WORDS_AFTER.match(text, end, min(last, end + _REACH))
        return text[before.start() if before else start : after.end() if after else end]

    def context(self, row: int) -> str:
        """The whole of a short text, and of a long one, the words that lead up to the event."""
        story, (start, end) = self.owners[row], self.sentence(row)
        is_short = len(story.text) <= SHORT_TEXT
        near = story.text if is_short else story.text[max(start - _CONTEXT, 0) : end]
        return f"{story.title or ''} {near}"

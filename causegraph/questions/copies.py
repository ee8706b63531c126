"""Find the documents that are the same report as another, as a story is in many outlets.

Two accidents may share a form, and even the line that gives their cause. So a copy must give the
same answer, agree in its date and cells, and share a text of some length that is its own.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations

from causegraph.records.story import Story

_OWN_WORDS = 30  # In two sentences or more. Fewer may be what any such accident is told in.
_LONG_ANSWER = 25  # Words. Reports with the same long answer may differ in a heading or a byline.
_SHARED = 0.7
_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")


class Outline:
    """A document, as it is compared. `quotes` are those with which it answers the question."""

    def __init__(self, story: Story, quotes: Iterable[str]) -> None:
        self.id, self._story = story.id, story
        self.answer = frozenset(" ".join(_words(quote)) for quote in set(quotes))

    @cached_property
    def file_name(self) -> str | None:
        is_named_by_file = self._story.text_file and self._story.text_file in self.id
        return re.split(r"[\\/]", self.id)[-1] if is_named_by_file else None

    @cached_property
    def cells(self) -> dict[str, object]:
        document = self._story.document()
        return {"date": document.own_date()} | document.metadata

    @cached_property
    def sentences(self) -> dict[int, int]:
        """Each one's hash, and its number of words."""
        sentences = (tuple(_words(each)) for each in _SENTENCE_END.split(self._story.text))
        return {hash(words): len(words) for words in sentences if words}


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _is_copy(one: Outline, other: Outline, boilerplate: Callable[[], set[int]]) -> bool:
    is_same_file = one.file_name and one.file_name == other.file_name
    is_same_file = is_same_file and one.sentences == other.sentences
    if not is_same_file and len(one.sentences.keys() & other.sentences.keys()) < 2:
        return False
    if any(None not in (a, b := other.cells.get(name)) and a != b for name, a in one.cells.items()):
        return False
    if is_same_file:
        return True
    ours, theirs = (each.sentences.keys() - boilerplate() for each in (one, other))
    sizes = one.sentences | other.sentences
    shared, either = (sum(sizes[key] for key in keys) for keys in (ours & theirs, ours | theirs))
    if len(ours & theirs) < 2 or shared < max(_OWN_WORDS, _SHARED * either):
        return False
    if not one.answer:
        return ours == theirs
    is_long = sum(len(quote.split()) for quote in one.answer) >= _LONG_ANSWER
    return is_long or ours <= theirs or theirs <= ours


def _pairs(group: Sequence[Outline]) -> Iterator[tuple[Outline, Outline]]:
    """A text of one sentence, or of none, can be a copy only of a file with its name."""
    rivals = defaultdict(list)
    for each in group:
        if len(each.sentences) > 1 or each.file_name:
            rivals[None if len(each.sentences) > 1 else each.file_name].append(each)
    return (pair for own in rivals.values() for pair in combinations(own, 2))


def find_copies(outlines: Sequence[Outline]) -> set[str]:
    """The ids of all but the first of each set of copies."""

    @cache
    def boilerplate() -> set[int]:
        answers = defaultdict(set)
        for each in outlines:
            for sentence in each.sentences:
                answers[sentence].add(each.answer)
        return {sentence for sentence, given in answers.items() if len(given) > 1}

    alike = defaultdict(list)
    for each in outlines:
        alike[each.answer or frozenset(map(str, each.sentences))].append(each)
    copies: set[str] = set()
    for group in alike.values():
        for first, later in _pairs(group) if len(group) > 1 else ():
            if not {first.id, later.id} & copies and _is_copy(first, later, boilerplate):
                copies.add(later.id)
    return copies

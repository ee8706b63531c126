"""Tell a report that was edited from another report that is merely like it.

To take two reports for one would lose the first, so a doubt always keeps both.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from causegraph.records.graph import Document

_DISTINCTIVE = 40  # Words that set a text apart from every other. A one-line cause has fewer.
_CHUNK = 256


class _Edit(NamedTuple):
    """`distance` counts the words that only one of the two texts has."""

    old: str
    new: str
    distance: int
    is_distinctive: bool


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def is_light_edit(old: str, new: str, to_others: int | None = None) -> bool:
    """`to_others` is the distance from the new text to the nearest other in its table.

    Reports on one form share most of their words, but are as near to each other as to any old one.
    With no others to show what is boilerplate, almost no word may have been replaced.
    """
    before, after = _words(old), _words(new)
    smaller, larger = sorted((len(before), len(after)))
    shared, distance = len(before & after), len(before ^ after)
    replaced = smaller - shared
    if not distance:
        return True
    if 3 * shared < larger:
        return False
    if to_others is None:
        return replaced <= max(1, smaller // 50)
    stands_out = 2 * distance <= to_others if replaced else distance < to_others
    return stands_out and replaced <= max(1, smaller // 4)


def _text_edits(old: set[str], new: set[str], others: Iterable[str]) -> Iterator[_Edit]:
    from sklearn.feature_extraction.text import HashingVectorizer  # noqa: PLC0415 - It is slow.

    texts = list(dict.fromkeys([*sorted(old), *sorted(new), *others]))
    has = HashingVectorizer(analyzer=_words, alternate_sign=False, norm=None).transform(texts)
    sizes, by_word = has.sum(1).A1, has.T.tocsr()
    rows = [at for at, text in enumerate(texts) if text in new]
    for start in range(0, len(rows), _CHUNK):
        some = rows[start : start + _CHUNK]
        table = sizes[some, None] + sizes - 2 * (has[some] @ by_word).toarray()
        for row, distances in zip(some, table, strict=True):
            nearest = row if row < len(old) else int(distances[: len(old)].argmin())
            rest = np.delete(distances, [row, nearest])
            to_others = int(rest.min()) if len(rest) else None
            if is_light_edit(texts[nearest], texts[row], to_others):
                is_distinctive = (to_others or 0) >= _DISTINCTIVE
                yield _Edit(texts[nearest], texts[row], int(distances[nearest]), is_distinctive)


def _changed_cells(old: Document, new: Document) -> list[str]:
    """The columns that both rows fill, and fill differently."""
    before, after = ({"title": d.title, "date": d.date} | d.metadata for d in (old, new))
    if old.date and new.date and new.date[2:].startswith(old.date[2:]):
        del before["date"]  # It is the same day, read in another century or more exactly.
    return [
        name
        for name, cell in before.items()
        if None not in (cell, after.get(name)) and str(cell) != str(after[name])
    ]


def _may_be_one(new: Document, edit: _Edit, changed: Sequence[str]) -> bool:
    """Many accidents share one line of text, and only their other cells tell them apart."""
    is_redated = any("date" in name.casefold() for name in changed if not new.date)
    is_other = "date" in changed or is_redated or (edit.distance and len(changed) > 1)
    return edit.is_distinctive or not is_other


def pair_edited_rows(
    old: Sequence[Document], new: Sequence[Document], unchanged: Sequence[str]
) -> dict[str, str]:
    """For each new row that is an old one after an edit, by its id, the id of that old row.

    `unchanged` has the texts of the table's other rows.
    """
    olds: dict[str, list[Document]] = defaultdict(list)
    news: dict[str, list[Document]] = defaultdict(list)
    for rows, by_text in (old, olds), (new, news):
        for row in rows:
            by_text[row.text].append(row)
    candidates = [
        (edit.distance, len(changed), edit.is_distinctive, after.id, before.id)
        for edit in _text_edits(set(olds), set(news), unchanged)
        for before in olds[edit.old]
        for after in news[edit.new]
        if _may_be_one(after, edit, changed := _changed_cells(before, after))
    ]
    pairs, certain, taken = {}, {}, set()
    for distance, changes, is_distinctive, new_id, old_id in sorted(candidates):
        if new_id not in pairs and old_id not in taken:
            pairs[new_id] = old_id
            taken.add(old_id)
            if is_distinctive or not (distance or changes):
                certain[new_id] = old_id
    # In a file that has kept none of its rows, a short row that is like an old one is chance.
    is_same_table = bool(unchanged) or 2 * len(pairs) > min(len(old), len(new))
    return pairs if is_same_table else certain

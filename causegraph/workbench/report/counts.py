"""Counts as the page's scripts take them. Each lists all its cases, and a quote is held once."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest

from causegraph.cypher.connection import Row
from causegraph.records.bow_ties import BowTie, Count, Witness, periods_of
from causegraph.workbench.pictures.bow_ties import CENTRE, bow_tie_drawing
from causegraph.workbench.report.documents import drawing_data

_LONGEST_QUOTE = 600


class CaseLists:
    """`numbers` has each document's place in the page's list of them."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._numbers = numbers
        self._lists: list[list[Witness]] = []

    def add(self, cases: Iterable[Witness]) -> int:
        """Returns the number by which the page finds them."""
        self._lists.append(list(cases))
        return len(self._lists) - 1

    def _in_turn(self) -> Iterable[tuple[int, Witness]]:
        """Every list's first case, then every second, so that a budget is shared out evenly."""
        numbered = ([(at, case) for case in own] for at, own in enumerate(self._lists))
        return filter(None, chain.from_iterable(zip_longest(*numbered)))

    def cited(self) -> list[str]:
        return list(dict.fromkeys(case.document for _, case in self._in_turn()))

    def data(self, budget: int) -> Row:
        """A case is the number of its telling, or past the budget, -1 less its document's."""
        quotes: dict[str, int] = {}
        tellings: dict[tuple[object, ...], int] = {}
        lists: list[list[int]] = [[] for _ in self._lists]
        for at, case in self._in_turn():
            document = self._numbers[case.document]
            quote = case.quote[:_LONGEST_QUOTE] + "…" * (len(case.quote) > _LONGEST_QUOTE)
            known = quotes.get(quote, len(quotes))
            telling = document, case.words, known, case.place or "", *case.pages[:1]
            if telling not in tellings and budget > 0:
                budget -= len(json.dumps([telling, quote if quote not in quotes else ""]))
                quotes[quote], tellings[telling] = known, len(tellings)
            lists[at].append(tellings.get(telling, -1 - document))
        return {"lists": lists, "tellings": list(tellings), "quotes": list(quotes)}


def bow_tie_data(bow_tie: BowTie, lists: CaseLists, is_drawn: bool = True) -> Row:
    def counted(count: Count) -> Row:
        own = {"name": count.name, "part": count.part, "level": count.level}
        return own | {"cases": lists.add(count.cases)}

    spokes = bow_tie.spokes if is_drawn else []
    places = {str(at): at for at in range(len(spokes))} | {CENTRE: len(spokes)}
    return {
        "name": bow_tie.name,
        "cases": lists.add(bow_tie.cases),
        "spokes": list(map(counted, spokes)),
        "bars": list(map(counted, bow_tie.bars)),
        "title": bow_tie.bars_title,
        "remarks": bow_tie.remarks,
        "periods": periods_of(bow_tie.cases),
        "drawing": drawing_data(bow_tie_drawing(bow_tie), places) if is_drawn else None,
    }

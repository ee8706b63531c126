"""Ask why, what stopped it and what followed in one reading, and join the answers as a bow-tie."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from causegraph.questions.cases import Batch
from causegraph.questions.reaching import outcomes
from causegraph.records.bow_ties import BowTie, Count, Part, Witness
from causegraph.records.summaries import Factor, Summary

CANDIDATES = 30  # The rows of each summary from which spokes are chosen.
_SPOKES: dict[Part, int] = {
    "cause": 5, "omission": 3, "failed": 1, "fix": 3, "proposal": 2, "aftermath": 4,
}  # fmt: skip
_BLOCKERS: dict[str | None, Part] = {"failed": "failed", "proposed": "proposal"}
_SPLIT = 0.5  # A row gives way to those under it if they have so much of its cases.
_RARE = 0.02  # A row of one case is a spoke only if that is such a share of them.
_NEGLIGIBLE = 0.002  # Among thousands of cases, so few are mostly misread.
_TITLES = {"why": "Causes", "effects": "Effects", "stops": "What stood against it"}
_NOUNS = {"why": "cause", "effects": "effect", "stops": "blocker"}


def witnesses(batch: Batch, of_outcomes: bool) -> Iterator[Witness]:
    """Each story's own words for the event that was asked about, or for its outcome."""
    table = batch.table
    for story, rows, asked in batch.told():
        own = outcomes(batch, story, rows) if of_outcomes else list(asked)
        if own:
            node, pages = table.nodes[own[0]], story.pages([table.sentence(own[0])[0]])
            told = table.name(own[0]), table.quote(own[0]), pages, node and node.key
            yield Witness(story.id, story.title, story.date, *told)
        elif of_outcomes:
            yield Witness(story.id, story.title, story.date, "", "")


def _part(question: str, factor: Factor) -> Part:
    if question == "why":
        return "omission" if factor.omission else "cause"
    if question == "effects":
        return "aftermath"
    return _BLOCKERS.get(factor.outcome, "fix")


def _count(question: str, factor: Factor, name: str) -> Count:
    cases = [
        Witness(e.document, e.title, e.date, e.name, " ".join(e.quotes), e.pages, e.link or e.node)
        for e in factor.evidence
    ]
    return Count(name, _part(question, factor), cases, factor.sign, factor.level)


def _distinct(factors: Sequence[Factor]) -> Iterator[Factor]:
    """The rows that say the most, with none of them under another."""
    at = 0
    while at < len(factors):
        row, end = factors[at], at + 1
        while end < len(factors) and factors[end].level > row.level:
            end += 1
        under = {each.document for factor in factors[at + 1 : end] for each in factor.evidence}
        is_split = len(under) >= _SPLIT * row.documents
        if not is_split:
            yield row
        at = at + 1 if is_split else end


def _spokes(summaries: Mapping[str, Summary], cases: int) -> Iterable[Count]:
    rows = [(q, row) for q, summary in summaries.items() for row in _distinct(summary.factors)]
    rows.sort(key=lambda pair: -pair[1].documents)
    least = max(min(_RARE * cases, 2), _NEGLIGIBLE * cases)
    names: dict[Part, set[str]] = {part: set() for part in _SPOKES}
    for part, most in _SPOKES.items():
        # The trouble leads to its own fix, which is then no aftermath to show a second time.
        taken = names["fix"] | names["proposal"] if part == "aftermath" else set()
        for question, row in rows:
            is_new = _part(question, row) == part and row.name not in names[part] | taken
            if is_new and len(names[part]) < most and row.documents >= least:
                names[part].add(row.name)
                yield _count(question, row, row.name)


def _bar_name(factor: Factor) -> str:
    if factor.outcome:
        return f"{factor.name} ({factor.outcome})"
    return f"{factor.name} (against it)" if factor.sign < 0 else factor.name


def bow_tie(
    name: str, cases: list[Witness], summaries: Mapping[str, Summary], question: str, bars: Summary
) -> BowTie:
    """`summaries` are by their questions, and `bars` is the answer to `question`."""
    remarks = [f"Taken as: {'; or '.join(bars.readings)}."] * (bars.readings not in ([], [name]))
    if bars.unanswered:
        remarks.append(f"No {_NOUNS[question]} was found in {bars.unanswered:,} of the cases.")
    remarks += [f"Copies of a case, which count once: {bars.copies:,}."] * (bars.copies > 0)
    return BowTie(
        name,
        cases,
        list(_spokes(summaries, len(cases))),
        [_count(question, factor, _bar_name(factor)) for factor in bars.factors],
        _TITLES[question],
        remarks,
    )

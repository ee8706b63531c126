"""Find the motifs of a library's documents, with their quotes."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from causegraph.errors import InputError
from causegraph.kinds.scheme import Assigned, Scheme
from causegraph.models.text.words import impersonal
from causegraph.records.event_types import at_level
from causegraph.records.schema_results import MOTIF_LABELS, SHAPES, Motif, Occurrence
from causegraph.records.signed_graph import Array
from causegraph.records.story import Story, StoryLink
from causegraph.schemas.families import holders_of
from causegraph.schemas.motifs import NO_LABEL, CountedMotif, mine
from causegraph.schemas.patterns import Pattern
from causegraph.schemas.plots import ANY_MISHAP, Event, Parts, Plot, plots_of
from causegraph.schemas.wiring import Wiring

log = logging.getLogger(__name__)

_EXAMPLES = 3
_COMMON = 3  # Documents. A larger shape that has so many comes before any single link.


class _Label(NamedTuple):
    """Events count as the same if they have one `key`. No motif has two of one `group`."""

    key: str
    name: str
    group: str
    sureness: float = 1


def _by_kind(event: Event, parts: Parts, level: int | None) -> _Label | None:
    """An event of several kinds goes by what happened, as a fall from a ladder is a fall."""
    kinds = {id: score for id, score in event.sure_kinds.items() if id != ANY_MISHAP}
    if not kinds:
        return None
    is_outcome = event.node.role == "outcome"
    best = max(kinds, key=lambda id: (is_outcome and id in parts.mishaps, kinds[id]))
    lineage = parts.tree.lineages[best]
    id = lineage[::-1][:level][-1]
    group = lineage[-1] if lineage[-1] in parts.close_knit else id
    return _Label(id, parts.tree[id].name, group, kinds[best])


def _by_type(event: Event, parts: Parts, level: int | None) -> _Label | None:
    type = event.node.type and at_level(event.node.type, level)
    return _Label(type, type, type) if type else None


def _by_name(event: Event, parts: Parts, level: int | None) -> _Label | None:
    return _Label(event.words, impersonal(event.node.name).casefold(), event.words)


_LABELS: dict[str, Callable[[Event, Parts, int | None], _Label | None]] = {
    "kind": _by_kind,
    "type": _by_type,
    "name": _by_name,
}


def _folded(labels: Sequence[_Label | None], parts: Parts) -> list[_Label | None]:
    """Harms that these documents do not tell apart, such as errors and an outage, become one."""
    holders = holders_of(Counter(label.key for label in labels if label), parts, 0)
    return [
        label and label._replace(key=holders[label.key], name=parts.tree[holders[label.key]].name)
        for label in labels
    ]


def _upstream_links(plot: Plot) -> list[StoryLink]:
    """Those that lead up to the harm. Without roles, only its kinds tell what is aftermath."""
    sides, sequels = plot.sides(plot.centre()), plot.parts.sequels
    effects = {link.target for link in plot.links if link.relation == "ENABLES"}
    left_out = {
        key
        for key, event in plot.events.items()
        if (key in effects and sides[key] != "outcome" and sequels >= event.kinds.keys() > set())
        or event.node.role in ("fix", "proposal", "aside")
        or (plot.has_roles and sides[key] == "after")
    }
    return [link for link in plot.links if left_out.isdisjoint(link[:2])]


def find_motifs(
    events: Iterable[Assigned],
    scheme: Scheme,
    pattern: str | None = None,
    *,
    by: str | None = None,
    level: int | None = None,
    shapes: Sequence[str] = (),
    aftermath: bool = False,
    min_support: int = 2,
    sort: str = "support",
    top: int = 20,
    seed: int = 0,
    examples: int | None = _EXAMPLES,
) -> list[Motif]:
    by = by or ("type" if level else "kind")
    if by not in MOTIF_LABELS or sort not in ("support", "lift") or {*shapes} - {*SHAPES}:
        raise InputError(
            f"Give by as one of {MOTIF_LABELS}, sort as support or lift, and shapes from {SHAPES}."
        )
    sought = Pattern(pattern, scheme.reader) if pattern is not None else None
    parts, labelled = Parts(scheme.tree), {}
    stories: list[tuple[Story, list[StoryLink]]] = []
    for table, kinds in events:
        if sought:
            sought.note(table, kinds)
        for plot in plots_of(table, kinds, parts):
            for key, event in plot.events.items():
                labelled[len(stories), key] = _LABELS[by](event, parts, level)
            links = plot.links if aftermath or sought else _upstream_links(plot)
            stories.append((plot.story._replace(events=plot.story.events[:0].copy()), links))
    wiring = Wiring(stories)
    own = [labelled[key] for key in wiring.keys]
    own = _folded(own, parts) if by == "kind" else own
    distinct = sorted({label.key: label for label in sorted(filter(None, own))}.values())
    numbers = {label.key: at for at, label in enumerate(distinct)}
    labels = np.array([numbers[label.key] if label else NO_LABEL for label in own], np.int64)
    names = [label.name for label in distinct]
    if sought:
        found = sought.search(wiring, labels, names, min_support, seed)
    else:
        groups = np.unique([label.group for label in distinct], return_inverse=True)[1]
        found = mine(wiring, labels, names, groups, shapes or SHAPES, min_support, seed)

    def rank(each: CountedMotif) -> tuple[bool, bool, float, float, str]:
        first, second = (each.support, each.lift)[:: 1 if sort == "support" else -1]
        is_lesser = not (shapes or sought) and (each.shape == "link" or each.support < _COMMON)
        return each.shape != "pattern", is_lesser, -first, -second, each.motif

    if not (best := sorted(found, key=rank)[:top]) and stories:
        lack = "No document has that motif. Try other words, or * for a term."
        hint = "No motif recurs more than by chance. Add documents, or try a lower `level`."
        log.info(lack if sought else hint)
    sureness = np.array([label.sureness if label else 1 for label in own])
    return [_with_quotes(each, sureness, examples) for each in best]


def _with_quotes(found: CountedMotif, sureness: Array, most: int | None) -> Motif:
    """Its examples are its surest occurrences, each from another document."""
    paths, examples = found.paths(), []
    wiring = paths.wiring
    merits = sureness[paths.nodes].prod(1) * wiring.confidence[paths.links].prod(1)
    order = np.argsort(-merits, kind="stable")
    owners = wiring.document[paths.nodes[order, 0]]
    for at in np.sort(np.unique(owners, return_index=True)[1])[:most]:
        links = [wiring.links[each] for each in paths.links[order[at]]]
        examples.append(Occurrence.of(wiring.stories[owners[at]], links))
    return Motif.model_validate(vars(found) | {"examples": examples})

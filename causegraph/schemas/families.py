"""The sorts of story that a library has: by their outcome, and where that is one, by its cause."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from causegraph.cypher.kinds import Scores
from causegraph.schemas.plots import ANY_MISHAP, SURE, Parts, Plot, best_scores

_LEAST, _LEAST_SHARE = 3, 0.004  # Of a family: in documents, and in their share of the library.
_MOST_SPLITS = 24
_CROWDED = 0.5  # A family with this share of the library says little, and is split by its causes.
_UNSPECIFIED, _MOSTLY = 0.35, 0.85
_FURTHER_OUTCOME = 0.1  # The share of some stories for which a further kind of outcome is named.
_MOST_OUTCOMES = 3
_POPULARITY = 0.25  # The power of a kind's count, where a story could go by several.


class Family(NamedTuple):
    outcome: str
    cause: str | None
    plots: list[Plot]


def _outcomes(plot: Plot) -> Scores:
    """The kinds that a story may be about, each with a weight."""
    parts, headline = plot.parts, best_scores(plot.headline)
    weights = {id: 0.6 * score for id, score in plot.mishaps.items()}
    for id, score in headline.items():
        if id not in parts.responses:
            is_lesser = id in parts.hazards
            weights[id] = score * (0.2 if id in parts.losses else 0.4 if is_lesser else 1)
    weights.pop(ANY_MISHAP, None)
    return weights


def holders_of(counts: Mapping[str, int], parts: Parts, least: int) -> dict[str, str]:
    """The kind under which each is counted: itself, or one above it.

    A broad kind stays whole if many stories say no more than it does, or nearly all say the same.
    """
    tree, totals = parts.tree, Counter[str]()
    for id, number in counts.items():
        totals.update(dict.fromkeys(tree.lineages[id], number))

    def holder(id: str) -> str:
        above, *rest = tree.lineages[id][::-1]
        for below in rest:
            is_vague = counts.get(above, 0) >= _UNSPECIFIED * totals[above]
            is_uniform = any(
                tree[other].parent == above and totals[other] >= _MOSTLY * totals[above]
                for other in totals
            )
            if (above in parts.close_knit and (is_vague or is_uniform)) or totals[below] < least:
                break
            above = below
        return above

    return {id: holder(id) for id in counts}


def _by_outcome(plots: Sequence[Plot], least: int) -> dict[str, list[Plot]]:
    """The largest first. Each story is in one at most."""
    parts, weights = plots[0].parts, list(map(_outcomes, plots))
    counts = Counter(max(own, key=own.__getitem__) for own in weights if own)
    holders = holders_of(
        dict.fromkeys({id for own in weights for id in own}, 0) | counts, parts, least
    )
    sizes = Counter(id for own in weights for id in {holders[each] for each in own})
    families = defaultdict(list)
    for plot, own in zip(plots, weights, strict=True):
        if own:
            best = max(own, key=lambda id: (own[id] * sizes[holders[id]] ** _POPULARITY, id))
            families[holders[best]].append(plot)
    return dict(sorted(families.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _weights(plot: Plot) -> Scores:
    """Any harm counts: stories of trench collapses are about burials, but all tell a collapse."""
    parts, own = plot.parts, _outcomes(plot)
    harms = dict.fromkeys(plot.told.keys() & (parts.mishaps | parts.losses) - {ANY_MISHAP}, 0.8)
    weights = harms | dict.fromkeys(own, 1.0)
    for id in weights.keys() & parts.losses:
        weights[id] = 0.6 if parts.tree[id].parent else 0.1
    return weights


def _commonest(stories: Sequence[Scores], parts: Parts, unwanted: set[str]) -> str | None:
    """The kind that weighs most, or the one above it where the two are much the same."""
    totals: dict[str, float] = defaultdict(float)
    for id, weight in (pair for own in stories for pair in own.items() if pair[0] not in unwanted):
        totals[id] += weight
    best = max(sorted(totals), key=totals.__getitem__, default=None)
    if best and (above := parts.tree[best].parent) and above in parts.close_knit - unwanted:
        family = parts.tree.family([above])
        every = sum(not family.isdisjoint(own) for own in stories)
        is_vague = sum(above in own for own in stories) >= _UNSPECIFIED * every
        is_uniform = len(family) <= 3 and sum(best in own for own in stories) >= _MOSTLY * every
        if is_vague or is_uniform:
            return above
    return best


def _consequences(plots: Sequence[Plot], kinds: set[str]) -> set[str]:
    """The kinds that often follow these, and seldom lead to them, as falls do a collapse."""
    counts, stories = Counter[tuple[str, str]](), 0
    for plot in plots:
        if centre := plot.nodes_of(kinds):
            stories += 1
            sides = plot.sides(centre).items()
            counts.update({(side, id) for key, side in sides for id in plot.events[key].kinds})
    return {
        id
        for (side, id), count in counts.items()
        if side == "after" and count > max(2 * _FURTHER_OUTCOME * stories, 3 * counts["before", id])
    }


def shared_outcome(plots: Sequence[Plot]) -> list[str]:
    """The kinds of outcome that most of these stories have. There may be none."""
    parts, left, kinds = plots[0].parts, list(map(_weights, plots)), list[str]()
    least, unwanted = max(min(2, len(plots)), _FURTHER_OUTCOME * len(plots)), set[str]()
    while len(kinds) < _MOST_OUTCOMES and (id := _commonest(left, parts, unwanted)):
        family = parts.tree.family([id])
        if len(left) - len(left := [own for own in left if family.isdisjoint(own)]) < least:
            break
        kinds.append(id)
        unwanted |= parts.losses | parts.hazards | parts.parents | _consequences(plots, family)
    return kinds


def _by_cause(outcome: str, plots: Sequence[Plot], least: int) -> list[Family]:
    """A story is in the family of each of its causes that is a narrow kind."""
    parts, members = plots[0].parts, defaultdict(list)
    family = parts.tree.family([outcome])
    wanted = parts.hazards - parts.omissions - parts.parents - family
    for plot in plots:
        told = [event for event in plot.events.values() if event.is_told]
        sides = plot.sides(plot.nodes_of(family))
        causes = best_scores(e for e in told if sides[e.node.key] in ("before", "outcome"))
        for id, score in causes.items():
            if score >= SURE and id in wanted:
                members[id].append(plot)
    common = [Family(outcome, id, own) for id, own in members.items() if len(own) >= least]
    narrower = (each for each in common if len(each.plots) < _MOSTLY * len(plots))
    return sorted(narrower, key=lambda each: (-len(each.plots), each.cause))[:_MOST_SPLITS]


def families(plots: Sequence[Plot]) -> Iterator[Family]:
    """What is left over under a kind as broad as "political event" is no family."""
    least = max(_LEAST, math.ceil(_LEAST_SHARE * len(plots)))
    for outcome, own in _by_outcome(plots, least).items():
        parts = own[0].parts
        if len(own) < least or outcome in parts.broadest - parts.mishaps:
            continue
        yield Family(outcome, None, own)
        if len(own) >= _CROWDED * len(plots):
            yield from _by_cause(outcome, own, least)

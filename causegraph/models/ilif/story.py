"""The pass over a whole document: join far mentions, find far links, and give each event a role."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from networkx.utils import UnionFind

from causegraph.models.ilif.answers import PATH, SAME, Pair, Reading, Story, TriggerGroup
from causegraph.models.ilif.nodes import are_of_two_things, name_of, namer_of
from causegraph.models.ilif.outline import OUTCOME, Outliner
from causegraph.models.ilif.runner import Runner
from causegraph.records.graph_parts import ROLES
from causegraph.records.signed_graph import Array

_SAME_EVENT = 0.6
_FAINTEST = 0.1
_ASIDE = ROLES.index("aside")


def tell(runner: Runner, reading: Reading) -> Story:
    outliner = Outliner(reading)
    groups, blocks = outliner.groups, list(outliner.blocks())
    judged: dict[int, list[list[float]]] = defaultdict(list)
    pairs: dict[tuple[int, int], Pair] = {}
    for block in blocks:
        verdict = runner.run("document", outliner.outline(block))
        for at, row in zip(block, verdict["events"].tolist(), strict=True):
            judged[at].append(row)
        for pair in _pairs(verdict["pairs"], [groups[at].triggers[0].word for at in block]):
            known = pairs.setdefault((pair.cause, pair.effect), pair)
            pairs[pair.cause, pair.effect] = max(known, pair, key=lambda each: each.path)
    for at, rows in judged.items():
        *groups[at].roles, groups[at].real = np.mean(rows, 0).tolist()
    merged = list(_merged(reading, groups, pairs, blocks))
    if outcomes := {group: group.real * group.roles[OUTCOME] for group in merged}:
        lead = max(outcomes, key=outcomes.__getitem__)
        lead.leads = outcomes[lead] > _FAINTEST
    return Story(merged, list(pairs.values()))


def _pairs(answers: Array, words: list[int]) -> Iterator[Pair]:
    kept = np.maximum(answers[..., PATH], answers[..., SAME]) > _FAINTEST
    np.fill_diagonal(kept, False)
    places = np.argwhere(kept).tolist()
    for (cause, effect), row in zip(places, answers[kept].tolist(), strict=True):
        yield Pair.of(words[cause], words[effect], row)


def _merged(
    reading: Reading,
    groups: Sequence[TriggerGroup],
    pairs: dict[tuple[int, int], Pair],
    blocks: Sequence[Sequence[int]],
) -> Iterator[TriggerGroup]:
    """Two sets of mentions join if, on average, those that were read together are one event."""
    place = {group.triggers[0].word: at for at, group in enumerate(groups)}
    same = {(place[a], place[b]): pair.same for (a, b), pair in pairs.items()}
    blocks_of = defaultdict(set)
    for number, block in enumerate(blocks):
        for at in block:
            blocks_of[at].add(number)
    joined, members = UnionFind(range(len(groups))), {at: [at] for at in range(len(groups))}

    def agree(ours: list[int], theirs: list[int]) -> bool:
        judged = [(a, b) for a, b in product(ours, theirs) if blocks_of[a] & blocks_of[b]]
        weights = [groups[a].likely * groups[b].likely for a, b in judged]
        votes = (w * same.get(each, 0) for w, each in zip(weights, judged, strict=True))
        namers = ((namer_of(groups[a]), namer_of(groups[b])) for a, b in judged)
        differ = any(are_of_two_things(reading.passage, *both) for both in namers)
        return sum(votes) >= _SAME_EVENT * sum(weights) and not differ

    likeliest = sorted((each for each in same if same[each] > _SAME_EVENT), key=same.__getitem__)
    for a, b in [*reversed(likeliest), *_namesakes(reading, groups)]:
        ours, theirs = joined[a], joined[b]
        if ours != theirs and agree(members[ours], members[theirs]):
            joined.union(ours, theirs)
            members[joined[ours]] = members[ours] + members[theirs]
    for own in sorted(map(sorted, joined.to_sets())):
        yield _as_one([groups[at] for at in own])


def _namesakes(reading: Reading, groups: Sequence[TriggerGroup]) -> Iterator[tuple[int, int]]:
    """Events with one name of several words. An aside may be of another accident, so it is not."""
    first: dict[str, int] = {}
    for at, group in enumerate(groups):
        name = name_of(reading.passage, namer_of(group)).casefold()
        if " " in name and group.roles[_ASIDE] < 0.5:
            yield first.setdefault(name, at), at


def _as_one(groups: Sequence[TriggerGroup]) -> TriggerGroup:
    weights = np.array([group.real**2 + 1e-6 for group in groups])
    roles = np.array([group.roles for group in groups])
    shares = weights @ roles / weights.sum()
    shares[-1] = roles[:, -1].max()  # It is a stated cause if any of its mentions says so.
    triggers = [trigger for group in groups for trigger in group.triggers]
    return TriggerGroup(triggers, max(group.real for group in groups), shares.tolist())

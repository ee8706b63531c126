"""The consensus schema of a set of stories."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from causegraph.errors import InputError
from causegraph.records.arrows import relation_of
from causegraph.records.schema import Instance, Schema, SchemaLink, Step
from causegraph.records.signed_graph import SignedGraph, SignedLink, unit
from causegraph.schemas.groups import Embed, Names

_ALIKE = 0.56
_EXAMPLES = 5
_UNLINKED_SHARE = 0.3  # An event this common is a step even if none of its links is.


def _strongest(support: Counter[SignedLink], least: int, most_steps: int) -> list[SignedLink]:
    """Of rival links between two steps the better supported stays; a fix may answer its cause."""
    steps: set[int] = set()
    kept: list[SignedLink] = []
    for (a, b, sign), count in sorted(support.items(), key=lambda pair: (-pair[1], pair[0])):
        if count < least:
            break
        rivals = (a, b, -sign), (b, a, sign)
        if len(steps | {a, b}) <= most_steps and not any(each in kept for each in rivals):
            steps |= {a, b}
            kept.append((a, b, sign))
    return kept


def induce(
    id: str,
    name: str,
    stories: Iterable[SignedGraph],
    embed: Embed,
    min_support: float = 0.03,
    most_steps: int = 12,
) -> Schema:
    """Its links are those that two stories or more, and `min_support` of them all, have.

    The stories need their nodes' vectors and their text's.
    """
    names = Names()
    signed_graphs = names.take(stories)
    groups = names.grouped(embed, _ALIKE)
    roles = [[groups.of(node) for node in signed.nodes] for signed in signed_graphs]
    told = [
        {(role[a], role[b], sign) for a, b, sign in signed.links if role[a] != role[b]}
        for signed, role in zip(signed_graphs, roles, strict=True)
    ]
    least = max(min(2, len(signed_graphs)), math.ceil(min_support * len(signed_graphs)))
    links = _strongest(Counter(link for each in told for link in each), least, most_steps)
    ends = dict.fromkeys(end for link in links for end in link[:2])
    for group, count in Counter(g for role in roles for g in sorted(set(role))).most_common():
        if len(ends) < most_steps and count >= max(least, _UNLINKED_SHARE * len(signed_graphs)):
            ends.setdefault(group)
    if not ends:
        raise InputError(
            f"No link or event is shared by {least} of these {len(signed_graphs)} documents. "
            "Choose more documents, or ones that are more alike, or lower `min_support`."
        )
    keys = {group: f"s{number}" for number, group in enumerate(ends, 1)}
    types: dict[int, Counter[str | None]] = {group: Counter() for group in keys}
    instances = []
    for signed, role, own in zip(signed_graphs, roles, told, strict=True):
        playing = [pair for pair in zip(signed.nodes, role, strict=True) if pair[1] in keys]
        for node, group in playing:
            types[group][node.type] += 1
        has = len({group for _, group in playing}) + len(own.intersection(links))
        instances.append(
            Instance(
                document=signed.id,
                score=round(has / (len(keys) + len(links)), 3),
                roles={node.key: keys[group] for node, group in playing},
                founder=True,
            )
        )
    return Schema(
        id=id,
        name=name,
        source="induced",
        nodes=[
            Step(
                id=key,
                label=groups.name(group),
                negated=groups.members[group][0][1],
                kind="participant" if groups.members[group][0][2] else "event",
                type=types[group].most_common(1)[0][0],
                examples=[each[0] for each in groups.members[group][1 : _EXAMPLES + 1]],
            )
            for group, key in keys.items()
        ],
        edges=[
            SchemaLink(source=keys[a], target=keys[b], relation=relation_of(sign))
            for a, b, sign in links
        ],
        instances=instances,
        text_embedding=unit(
            np.mean([signed.whole["text"] for signed in signed_graphs], 0)
        ).tolist(),
    )

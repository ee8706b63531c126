"""The bow-tie that some stories share: kinds of cause, an outcome, fixes and a little aftermath."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import networkx as nx
import numpy as np

from causegraph.errors import InputError
from causegraph.models.text.words import has_placeholder, impersonal
from causegraph.records.graph_parts import Relation, Role
from causegraph.records.kinds import kind_id
from causegraph.records.schema import Schema, SchemaLink, Step
from causegraph.records.schema_results import MIN_SUPPORT, STEPS
from causegraph.records.signed_graph import unit
from causegraph.schemas.casting import Casting
from causegraph.schemas.plots import ANY_MISHAP, Event, Plot, PlotReader, Side
from causegraph.schemas.scoring import matches
from causegraph.schemas.templates import template_of

_EXAMPLES = 3
_FEW, _MANY = 2, 20
_SURE_LINK = 0.5  # The least product of a link's confidence and its two events' fits.
_AFTERMATH, _FIX_SHARE = 2, 0.25  # The most steps after the outcome; the share that may be fixes.
_ROLES: dict[Side, Role] = {
    "before": "cause",
    "outcome": "outcome",
    "fix": "fix",
    "after": "aftermath",
}
_LINKS: set[tuple[Side, Side, Relation]] = {
    ("before", "before", "ENABLES"),
    ("before", "outcome", "ENABLES"),
    ("outcome", "after", "ENABLES"),
    ("outcome", "after", "BLOCKS"),
    ("after", "after", "ENABLES"),
    ("fix", "before", "BLOCKS"),
    ("fix", "outcome", "BLOCKS"),
}


@dataclass
class Brief:
    """What to induce: the kinds of its `outcome`, and those of any cause that it `requires`."""

    id: str
    name: str
    outcome: Sequence[str] = ()
    requires: Sequence[str] = ()
    min_support: float = MIN_SUPPORT
    steps: int = STEPS
    is_family: bool = False


@dataclass
class _Group:
    """Events of some `kinds`, or of none and the same words, by their documents."""

    side: Side
    kinds: Sequence[str] = ()
    events: dict[str, Event] = field(default_factory=dict)
    is_rest: bool = False  # Whether a narrower kind has a group of its own.


class _Link(NamedTuple):
    source: str
    target: str
    relation: Relation


def _gathered(plots: Sequence[Plot], brief: Brief) -> dict[tuple[Side, str, str], _Group]:
    """By side, and then by kind or by words. Losses and responses go by their broadest kinds."""
    parts = plots[0].parts
    groups: dict[tuple[Side, str, str], _Group] = {}
    unfit: dict[Side, set[str]] = {
        "before": parts.sequels,
        "after": parts.omissions,
        "fix": parts.losses | parts.mishaps | parts.omissions,
    }
    family = parts.tree.family(brief.outcome)
    above = {id for kind in brief.outcome for id in parts.tree.lineages[kind]}
    for plot in plots:
        told = {key: event for key, event in plot.events.items() if event.is_told}
        sides = plot.sides(plot.nodes_of(family) or plot.centre())
        for key, event in told.items():
            own, side = event.sure_kinds.keys() - family - above, sides[key]
            placed: dict[Side, set[str]]
            if side == "outcome" and family:
                placed = {"before": own & parts.hazards, "after": own & parts.losses}
            else:
                placed = {side: own - unfit.get(side, set())}
            names = [
                (
                    where,
                    parts.tree.lineages[id][-1] if where == "after" and id in parts.sequels else id,
                    "",
                )
                for where, kinds in placed.items()
                for id in kinds
            ]
            if not event.kinds:
                names = [(side, "", event.words)]
            for where, kind, words in (name for name in names if name[1] != ANY_MISHAP):
                group = groups.setdefault((where, kind, words), _Group(where, [kind] * bool(kind)))
                group.events.setdefault(plot.story.id, event)
    return groups


def _common(plots: Sequence[Plot], brief: Brief, least: int) -> list[_Group]:
    """The largest first. A kind that is too rare for a step counts for the kind above it."""
    groups, parts = _gathered(plots, brief), plots[0].parts
    lineages = parts.tree.lineages
    for depth in range(max(map(len, lineages.values())), 1, -1):
        for side, kind, _ in sorted(
            key for key in groups if len(lineages.get(key[1], ())) == depth
        ):
            group, parent = groups[side, kind, ""], lineages[kind][1]
            above = groups.setdefault((side, parent, ""), _Group(side, [parent]))
            is_step = len(group.events) >= least or kind in brief.requires
            above.is_rest |= is_step or group.is_rest
            above.events |= {} if is_step else group.events

    def rank(group: _Group) -> float:
        """A broad kind says little, and so does a response to the harm."""
        lesser = parts.responses if group.side == "after" else parts.broadest
        return -len(group.events) / (1 if lesser.isdisjoint(group.kinds) else 4)

    is_common = (g for _, g in sorted(groups.items()) if len(g.events) >= least)
    return sorted((group for group in is_common if group.side in _ROLES), key=rank)


def _chosen(plots: Sequence[Plot], brief: Brief, least: int) -> list[_Group]:
    common = _common(plots, brief, least)
    on = {side: [group for group in common if group.side == side] for side in _ROLES}
    outcome = [_Group("outcome", brief.outcome)] if brief.outcome else on["outcome"][:1]
    required = [_Group("before", [kind]) for kind in brief.requires]
    causes = [g for g in on["before"] if not set(g.kinds) & set(brief.requires)]
    # A kind as broad as "hazard in the surroundings" is a step only where there is little else.
    narrow = [g for g in causes if plots[0].parts.broadest.isdisjoint(g.kinds)]
    causes = narrow if len(narrow) >= _FEW else causes
    # Stories with no kind of outcome in common are told by what else they share.
    causes += [] if brief.outcome else on["outcome"][1:]
    room = max(brief.steps - len(outcome) - len(required), 0)
    rest = on["after"][: min(_AFTERMATH, room // 3)] + on["fix"][: int(room * _FIX_SHARE)]
    return [*required, *causes[: room - len(rest)], *outcome, *rest]


def _steps(groups: Sequence[_Group], plots: Sequence[Plot], brief: Brief) -> Iterator[Step]:
    parts, taken = plots[0].parts, set()
    lineages = parts.tree.lineages
    for group in groups:
        if group.kinds:
            label, key = " or ".join(parts.tree[id].name for id in group.kinds), group.kinds[0]
            others = (id for g in groups if g.side == group.side for id in g.kinds)
            is_rest = group.is_rest and any(key in lineages[id][1:] for id in others)
            label += " (other)" * is_rest
        else:
            label = _wordings((event, 1) for event in group.events.values())[0]
            key = kind_id(label) or "step"
        taken.add(id := next(k for n in count(1) if (k := key + f"-{n}" * (n > 1)) not in taken))
        nodes = [event.node for event in group.events.values()]
        is_denial = not group.kinds and all(node.negated for node in nodes)
        is_participant = not group.kinds and all(node.is_participant for node in nodes)
        yield Step(
            id=id,
            label=label,
            kinds=list(group.kinds),
            kind="participant" if is_participant else "event",
            negated=is_denial or parts.omissions >= set(group.kinds) > set(),
            role=_ROLES[group.side],
            required=group.side == "before" and key in brief.requires,
        )


def _wordings(fits: Iterable[tuple[Event, float]]) -> list[str]:
    """A few that are sure, common and short."""
    names = defaultdict(list)
    for event, fit in fits:
        names[event.words].append((fit, impersonal(event.node.name)))

    def rank(own: Sequence[tuple[float, str]]) -> tuple[float, str]:
        sureness = sum(fit for fit, _ in own) / len(own)
        [(name, _)] = Counter(sorted(name for _, name in own)).most_common(1)
        clumsiness = 0.02 * abs(len(name.split()) - 4) + has_placeholder(name)
        return clumsiness - sureness - 0.05 * math.log(len(own)), name

    return [name for _, name in sorted(map(rank, names.values()))[:_EXAMPLES]]


def _told_links(casting: Casting) -> set[_Link]:
    """Its sure ones. An effect has only its main step: a slip leads to a fall, not a ladder."""
    return {
        _Link(cause.step.id, effect.step.id, link.relation)
        for link in casting.plot.links
        for cause, cause_fit in casting.cast.get(link.source, ())
        for effect, effect_fit in casting.cast.get(link.target, ())[:1]
        if cause is not effect and (cause.side, effect.side, link.relation) in _LINKS
        if cause_fit * effect_fit * (link.confidence or 1) >= _SURE_LINK
    }


def _links(castings: Sequence[Casting], least: int) -> list[_Link]:
    """Those that `least` stories have, and each step's best one if two do. None closes a cycle."""
    support = Counter(link for casting in castings for link in _told_links(casting))
    sides = {slot.step.id: slot.side for slot in castings[0].template.slots}
    graph: nx.DiGraph[str] = nx.empty_graph(sides, nx.DiGraph)
    kept, attached = [], set()
    for link, documents in sorted(support.items(), key=lambda pair: (-pair[1], pair[0])):
        outer = link.target if sides[link.target] == "after" else link.source
        is_enough = documents >= (least if outer in attached else min(least, 2))
        is_rival = graph.has_edge(*link[:2]) or nx.has_path(graph, link.target, link.source)
        if is_enough and not is_rival:
            graph.add_edge(link.source, link.target)
            attached.add(outer)
            kept.append(link)
    return kept


def _describe_steps(schema: Schema, castings: Sequence[Casting]) -> None:
    """Give each step its commonest wordings and type, and tell the causes from the steps."""
    playing = defaultdict(list)
    for casting in castings:
        for key, own in casting.cast.items():
            for place, (slot, fit) in enumerate(own):
                # An event is a poor example of a step that is not its main one.
                playing[slot.step.id].append((casting.plot.events[key], fit / (1 + place)))
    effects = {link.target for link in schema.edges if link.relation == "ENABLES"}
    for step in schema.nodes:
        events = [event for event, _ in playing[step.id]]
        step.examples = [name for name in _wordings(playing[step.id]) if name != step.label]
        types = Counter(event.node.type for event in events).most_common(1)
        step.type = next((type for type, _ in types), None)
        is_root = 2 * sum(event.node.role == "cause" for event in events) >= len(events)
        if step.role == "cause" and step.id in effects and not (step.negated or is_root):
            step.role = "step"


def induce(plots: Sequence[Plot], brief: Brief, reader: PlotReader) -> Schema:
    """A step needs `min_support` of the stories, and at least two, or of many stories, three."""
    fewest = min(len(plots), 3 if len(plots) >= _MANY else 2)
    least = max(fewest, math.ceil(brief.min_support * len(plots)))
    if not (groups := _chosen(plots, brief, least)):
        raise InputError(
            f"No event is shared by {least} of these {len(plots)} documents. "
            "Choose more documents, or ones that are more alike, or lower `min_support`."
        )
    topics = np.array([plot.topic for plot in plots])
    topic = unit(topics.mean(0))
    others = unit(topics.sum(0) - topics) if len(plots) > 1 else topics
    schema = Schema(
        id=brief.id,
        name=brief.name,
        source="induced",
        family=brief.is_family,
        nodes=list(_steps(groups, plots, brief)),
        text_embedding=topic.tolist(),
        cohesion=round(float((topics * others).sum(1).mean().clip(0.2, 0.9)), 3),
    )
    template = template_of(schema, topic, reader)
    found = [matches(plot, [template])[0] for plot in plots]
    castings = [each.casting for each in found]
    schema.edges = [SchemaLink(**link._asdict()) for link in _links(castings, least)]
    schema.instances = [each.casting.instance(each.score, founder=True) for each in found]
    _describe_steps(schema, castings)
    return schema

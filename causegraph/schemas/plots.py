"""A story as schemas and motifs see it: events with their kinds, on either side of an outcome."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from causegraph.cypher.documents import Documents
from causegraph.cypher.kinds import Scores
from causegraph.cypher.signed_graphs import read_vectors
from causegraph.kinds.events import EventTable
from causegraph.kinds.scheme import Assigned, Scheme
from causegraph.models.text.words import impersonal, lemmas
from causegraph.records.graph import Graph
from causegraph.records.kinds import KindTree
from causegraph.records.signed_graph import Array, unit
from causegraph.records.story import Story, StoryLink, StoryNode

Side = Literal["before", "outcome", "after", "fix", "unknown"]

# The branches of the catalogue that follow a mishap of any sort, and so do not say which it was.
ANY_MISHAP = "accident"
_LOSSES = frozenset({ANY_MISHAP, "death", "injury", "damage", "disruption"})
_SMALL_BRANCH = 5
SURE = 0.6  # The least score of a kind by which an event is counted in a schema or a motif.
_SIDES: dict[str | None, Side] = {"cause": "before", "step": "before", "aftermath": "after"}


class Parts:
    """The kinds of a tree, by the part that they usually have in a story."""

    def __init__(self, tree: KindTree) -> None:
        self.tree = tree
        self.losses = tree.family(_LOSSES & tree.keys())
        self.mishaps = self._with("harm") - self.losses
        self.omissions, self.responses = self._with("omission"), self._with("response")
        self.hazards = self._with("cause") | self.omissions
        self.sequels = self.losses | self.responses
        self.parents = {kind.parent for kind in tree.values() if kind.parent}
        self.broadest = {id for id in self.parents if not tree[id].parent}
        # Harms with so few kinds under them that those may be taken for one.
        self.close_knit = {
            id for id in self.parents & self.mishaps if len(tree.family([id])) <= _SMALL_BRANCH
        }

    def _with(self, part: str) -> set[str]:
        return {id for id in self.tree if self.tree.part(id) == part}


class Event(NamedTuple):
    """A node. `row` is its place among its story's events."""

    node: StoryNode
    kinds: Scores
    happened: bool
    row: int

    @property
    def words(self) -> str:
        """The same for names that differ only in word forms, or in who it happened to."""
        return " ".join(lemmas(impersonal(self.node.name))) or self.node.name

    @property
    def sure_kinds(self) -> Scores:
        return {id: score for id, score in self.kinds.items() if score >= SURE}

    @property
    def is_told(self) -> bool:
        """Whether it is a part of what happened in this story."""
        return self.happened and self.node.role not in ("aside", "proposal")


@dataclass
class Plot:
    """`events` are by their nodes' keys. `mentioned` has the kinds of those that are no node.

    `topic` is the vector of its text, where that was asked for.
    """

    story: Story
    parts: Parts
    events: dict[str, Event]
    mentioned: Scores
    topic: Array | None = None

    @cached_property
    def links(self) -> list[StoryLink]:
        """The real ones: no proposals, and no causes that did not work."""
        return [
            link
            for link in self.story.links
            if link.is_fact and link.source != link.target and {*link[:2]} <= self.events.keys()
        ]

    def vectors(self) -> Array:
        """Of its story's events, by their rows."""
        return unit(self.story.events["vector"].astype(np.float32))

    def sentence(self, key: str) -> str:
        event = self.story.events[self.events[key].row]
        return self.story.text[event["quote_start"] : event["quote_end"]]

    @cached_property
    def has_roles(self) -> bool:
        return any(event.node.role for event in self.events.values())

    @cached_property
    def headline(self) -> list[Event]:
        """Its outcome. A story that has none may be about any event that something leads to."""
        told = [event for event in self.events.values() if event.is_told]
        effects = {link.target for link in self.links if link.relation == "ENABLES"}
        outcomes = [event for event in told if event.node.role == "outcome"]
        return outcomes or [event for event in told if event.node.key in effects] or told

    @cached_property
    def told(self) -> Scores:
        """The kinds of its nodes."""
        return best_scores(event for event in self.events.values() if event.is_told)

    @cached_property
    def mishaps(self) -> Scores:
        """The harm that it is about. An outcome such as "he died" leaves that to other events."""
        for scores in best_scores(self.headline), self.told:
            if own := {id: score for id, score in scores.items() if id in self.parts.mishaps}:
                return own
        return {}

    def nodes_of(self, kinds: Iterable[str]) -> set[str]:
        wanted = set(kinds)
        return {
            key for key, e in self.events.items() if e.is_told and not wanted.isdisjoint(e.kinds)
        }

    def centre(self) -> set[str]:
        """The keys of the nodes that tell of its mishap, or failing that, of its outcome."""
        own, headline = self.nodes_of(self.mishaps), {event.node.key for event in self.headline}
        return own & headline or own or headline

    def sides(self, centre: Collection[str]) -> dict[str, Side]:
        """Where each event lies from the nodes of `centre`, by links, and else by its role."""
        before = _reached(centre, (e[1::-1] for e in self.links if e.relation == "ENABLES"))
        after = _reached(centre, (e[:2] for e in self.links))
        blockers = {link.source for link in self.links if link.relation == "BLOCKS"}
        # Roles say how an event stands to the story's own outcome, and not to any other event.
        is_own = not self.centre().isdisjoint(centre) or any(
            not self.parts.mishaps.isdisjoint(self.events[key].kinds) for key in centre
        )

        def side(key: str, event: Event) -> Side:
            role, is_sequel = event.node.role, self.parts.sequels >= event.kinds.keys() > set()
            if key in centre:
                return "outcome"
            if role == "fix" or (key in blockers and key not in before and role != "aftermath"):
                return "fix"
            if key in before and not (key in after and role == "aftermath"):
                return "before"
            if key in after or (is_own and role == "outcome" and is_sequel):
                return "after"
            return _SIDES.get(role, "unknown") if is_own else "unknown"

        return {key: side(key, event) for key, event in self.events.items()}


def best_scores(events: Iterable[Event]) -> Scores:
    scored = (pair for event in events for pair in event.kinds.items())
    return dict(sorted(scored, key=lambda pair: pair[1]))


def _reached(starts: Collection[str], steps: Iterable[Sequence[str]]) -> set[str]:
    onward = defaultdict(list)
    for near, far in steps:
        onward[near].append(far)
    reached: set[str] = set()
    front = set(starts)
    while front := {far for near in front for far in onward[near]} - reached:
        reached |= front
    return reached


def plots_of(table: EventTable, kinds: Sequence[Scores], parts: Parts) -> Iterator[Plot]:
    for story, rows in zip(table.stories, table.rows, strict=True):
        events, mentioned = {}, Scores()
        for row in rows:
            if node := table.nodes[row]:
                events[node.key] = Event(node, kinds[row], table.happened[row], row - rows.start)
            elif table.happened[row]:
                mentioned |= {id: s for id, s in kinds[row].items() if s > mentioned.get(id, 0)}
        yield Plot(story, parts, events, mentioned)


class PlotReader:
    """Gives stories the kinds of one scheme."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.parts = scheme, Parts(scheme.tree)

    def _plots(self, events: Assigned, topics: Mapping[str, Array]) -> list[Plot]:
        plots = list(plots_of(*events, self.parts))
        for plot in plots:
            plot.topic = topics.get(plot.story.id)
        return plots

    def of_graphs(self, graphs: Sequence[Graph], topics: Iterable[Array] = ()) -> list[Plot]:
        [events] = self.scheme.assigned(
            [[*map(Story.of, graphs, self.scheme.model.events(graphs))]]
        )
        return self._plots(events, dict(zip((g.id for g in graphs), topics, strict=False)))

    def plots(self, documents: Documents, events: Assigned, topics: bool = False) -> list[Plot]:
        """Of stored documents whose events have been read already."""
        ids = [story.id for story in events.table.stories if topics]
        return self._plots(events, read_vectors(documents.database, ids, "text"))

    def stored(
        self, documents: Documents, ids: Iterable[str], topics: bool = False
    ) -> Iterator[Plot]:
        for events in self.scheme.assigned(documents.stories(ids, links=True)):
            yield from self.plots(documents, events, topics)

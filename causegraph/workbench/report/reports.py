"""Gather what an HTML report shows. Nothing is stored."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.errors import EMPTY, InputError
from causegraph.kinds.keeping import KindKeeper
from causegraph.kinds.scheme import Assigned, Scheme
from causegraph.questions.asking import Questions
from causegraph.questions.summary import Counting
from causegraph.questions.trails import WalkRules
from causegraph.records.bow_ties import BowTie, Witness
from causegraph.records.filter import Filter
from causegraph.records.story import Story
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.clusters import Clusters
from causegraph.schemas.following import Following
from causegraph.schemas.matching import SchemaMatcher
from causegraph.schemas.motif_search import find_motifs
from causegraph.schemas.plots import Parts, plots_of
from causegraph.schemas.similarity import story_matrix
from causegraph.workbench.public_names import public_names, scope
from causegraph.workbench.report.cluster_map import map_points
from causegraph.workbench.report.counts import CaseLists, bow_tie_data
from causegraph.workbench.report.documents import document_data
from causegraph.workbench.report.page import page

_ROWS, _EVENTS = 15, 6
_PAGE_BYTES, _QUOTE_BYTES = 9_500_000, 3_000_000
_WHOLE_DOCUMENTS = 1000  # Each is read in full and laid out, which is most of a page's time.
_WHY = WalkRules("why", top=_ROWS)


def _size(data: object) -> int:
    return len(json.dumps(data, separators=(",", ":")))


def _listed(stories: Sequence[Story]) -> list[Row]:
    names = public_names((story.id, story.text_file) for story in stories)
    rows = ({"id": names[each.id], "title": each.title, "date": each.date} for each in stories)
    return [{name: value for name, value in row.items() if value} for row in rows]


def _commonest_events(events: Sequence[Assigned], scheme: Scheme) -> list[str]:
    """The names of the harms that most documents are about, none of them a part of another."""
    parts, lineages = Parts(scheme.tree), scheme.tree.lineages
    counts = Counter(
        id for each in events for plot in plots_of(*each, parts) for id in plot.mishaps
    )
    chosen: list[str] = []
    for id, count in counts.most_common():
        is_related = any(id in lineages[other] or other in lineages[id] for other in chosen)
        chosen += [id] * (count > 1 and not is_related)
    return [scheme.tree[id].name for id in chosen[:_EVENTS]]


@dataclass
class Reports:
    documents: Documents
    kinds: KindKeeper
    questions: Questions
    catalogue: SchemaCatalogue
    matcher: SchemaMatcher
    clusters: Clusters

    def on_document(self, id: str) -> str:
        [graph] = self.documents.graphs([self.documents.resolve(id)])
        scheme = self.kinds.settled(rediscover=False)
        [events] = scheme.assigned(self.documents.stories([graph.id], links=True))
        [row] = _listed(events.table.stories)
        row |= document_data(graph, self.matcher.followings([events])[0])
        return page(graph.title or row["id"], [row])

    def on_library(self, about: Sequence[str], only: Filter) -> str:
        if not self.documents.database.read("any_document"):
            raise InputError(EMPTY)
        if not (ids := self.questions.documents(about, only)):
            raise InputError("No document is left to report on. Change the event or the filters.")
        scheme = self.kinds.settled()
        events = list(scheme.assigned(self.documents.stories(ids, links=True)))
        stories = {story.id: story for table, _ in events for story in table.stories}
        numbers = {id: at for at, id in enumerate(stories)}
        lists, is_narrowed = CaseLists(numbers), bool(about) or only != Filter()
        followings, are_stored = self._followings(events, is_narrowed)
        causes = self.questions.bow_tie((), _WHY, Filter(), Counting(), events, sides=())
        library: Row = {
            "scope": scope(about, only),
            "events": [bow_tie_data(b, lists) for b in self._events(about, only, events, scheme)],
            "causes": bow_tie_data(causes, lists, is_drawn=False),
            "schemas": [bow_tie_data(each.bow_tie(), lists) for each in followings[:_ROWS]],
            "otherSchemas": len(followings[_ROWS:]),
            "matchesAreStored": are_stored,
            "motifs": list(self._motifs(events, scheme, lists)),
        }
        del events  # They are most of a large report's memory.
        library |= self._map(numbers) | lists.data(_QUOTE_BYTES)
        listed = _listed(list(stories.values()))
        self._fill(
            listed, stories, lists.cited(), followings, _PAGE_BYTES - _size([library, listed])
        )
        title = f"Reports of {' or '.join(about)}" if about else "Causes in the library"
        return page(title, listed, library)

    def _fill(
        self,
        listed: Sequence[Row],
        stories: Mapping[str, Story],
        cited: Sequence[str],
        followings: Sequence[Following],
        room: int,
    ) -> None:
        """Give the best cited documents their pictures, and the next their text, while it fits."""
        rows, wanted = dict(zip(stories, listed, strict=True)), [*dict.fromkeys([*cited, *stories])]
        graphs = self.documents.graphs(wanted[:_WHOLE_DOCUMENTS])
        wholes = ((graph.id, document_data(graph, followings)) for graph in graphs)
        texts = ((id, {"text": stories[id].text}) for id in wanted[_WHOLE_DOCUMENTS:])
        for id, data in chain(wholes, texts):
            if (room := room - _size(data)) < 0:
                return
            rows[id] |= data

    def _events(
        self, about: Sequence[str], only: Filter, events: Sequence[Assigned], scheme: Scheme
    ) -> list[BowTie]:
        if about:
            return [self.questions.bow_tie(about, _WHY, only, Counting(), events)]
        names = _commonest_events(events, scheme)
        found = [self.questions.bow_tie([n], _WHY, Filter(), Counting(), events) for n in names]
        return sorted((each for each in found if each.cases), key=lambda each: -len(each.cases))

    def _followings(
        self, events: Sequence[Assigned], is_narrowed: bool
    ) -> tuple[list[Following], bool]:
        """A schema that was made from documents has their words, so a narrowed page hides it."""
        rows = self.catalogue.schemas() if is_narrowed else ()
        hidden = {row["id"] for row in rows if row["source"] == "induced" or row["abstraction"]}
        followings, are_stored = self.matcher.followings(events)
        return [each for each in followings if each.schema.id not in hidden], are_stored

    def _motifs(
        self, events: Sequence[Assigned], scheme: Scheme, lists: CaseLists
    ) -> Iterator[Row]:
        for motif in find_motifs(events, scheme, top=_ROWS, examples=None):
            cases = (
                Witness(each.document, None, None, "; ".join(map(str, each.links)), quote)
                for each in motif.examples
                for quote in [" ".join(each.quotes)]
            )
            yield {"name": motif.motif, "lift": motif.lift, "cases": lists.add(cases)}

    def _map(self, numbers: Mapping[str, int]) -> Row:
        """The stored clusters if they are of just these documents, else new ones."""
        ids, clusters = list(numbers), self.clusters.clusters()
        vectors = story_matrix(self.documents, ids, "story")
        if {id for each in clusters for id in each.members} != set(ids):
            clusters = [each for each, _ in self.clusters.clustered(ids, vectors, None, 0)]
        owners = {numbers[id]: at for at, each in enumerate(clusters) for id in each.members}
        return {
            "clusters": [
                {"name": each.name, "members": [numbers[id] for id in each.members]}
                for each in clusters
            ],
            "points": [[row, owners[row], *at] for row, at in map_points(vectors).items()],
        }

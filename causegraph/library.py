"""The public API, which the command line calls. Each call is handed to the part that does it.

The parts that need scikit-learn, SciPy, networkx or Ray are imported when they are first used.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from causegraph.cypher import administration
from causegraph.cypher.connection import Row
from causegraph.cypher.database import Database, Login
from causegraph.cypher.documents import Documents
from causegraph.cypher.recipes import recipe_values
from causegraph.cypher.signed_graphs import read_signed_graphs
from causegraph.cypher.store import delete_documents
from causegraph.cypher.ties import matched_documents
from causegraph.errors import InputError
from causegraph.ingest.pipeline import GraphSource, Pipeline, choose_stages
from causegraph.ingest.report import Report
from causegraph.ingest.upkeep import Upkeep
from causegraph.ingest.writing import GraphWriter
from causegraph.kinds.editing import KindEditor
from causegraph.loader.files import Source, read_documents
from causegraph.loader.tables import Columns
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.extractor import Extractor
from causegraph.questions.asking import Questions
from causegraph.questions.event_search import Match
from causegraph.questions.explaining import explain
from causegraph.questions.summary import Counting
from causegraph.questions.trails import Question, WalkRules
from causegraph.records.chains import Chain
from causegraph.records.corrections import Action, Correction, Request
from causegraph.records.explanation import Explanation
from causegraph.records.filter import Filter
from causegraph.records.graph import Document, Graph
from causegraph.records.graph_parts import Modality
from causegraph.records.schema import Schema, abstract
from causegraph.records.schema_results import (
    FITS,
    MATCHES,
    MIN_SUPPORT,
    STEPS,
    Cluster,
    Motif,
    Occurrence,
    Prediction,
    Resemblance,
    SchemaEvidence,
    SchemaSet,
)
from causegraph.records.summaries import Cases, Summary
from causegraph.review.reviewer import Reviewer
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.server.private import PrivateServer
from causegraph.workbench import bridges, browser

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from causegraph.schemas.clusters import Clusters
    from causegraph.schemas.inducer import Inducer
    from causegraph.schemas.matching import SchemaMatcher
    from causegraph.workbench.pictures.picture import Picture

OneOrMore = str | Iterable[str]
OnCount = Callable[[int, int], None]

_ALL = Filter()


def _several(items: Any) -> list[Any]:
    return list(_stream(items))


def _stream(items: Any) -> Iterable[Any]:
    return [items] if isinstance(items, str | Path | Document | Schema) else items


class Library:
    """A library of causal graphs in Neo4j. It connects on first use.

    With no arguments it uses the server in `NEO4J_URI`, if that is set, and else the private server
    of `CAUSEGRAPH_HOME`. A `home` or a `uri` given here overrides the environment. Where a call
    takes an id, a file's path or name, or a title, serves too.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self.server = PrivateServer(home, browser.pages)
        self.uri = uri or (None if home else os.environ.get("NEO4J_URI")) or None
        outside = Login.outside(self.uri, username, password, database) if self.uri else None
        self.database = Database(self.server, outside, (Embedder.name, Embedder.dimension))
        self._documents = Documents(self.database)
        self._writer = GraphWriter(self._documents, GraphEmbedder())
        self._upkeep = Upkeep(self._documents, self._writer)
        self._questions = Questions(
            self._documents, self._writer.embed.sentences, self._writer.kinds
        )
        self.kinds = KindEditor(self._documents, self._writer.kinds)
        self._catalogue = SchemaCatalogue(self._documents, self._upkeep, self._writer.kinds)
        self._reviewer = Reviewer(self._documents, self._writer.revise)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor()

    @cached_property
    def _matcher(self) -> "SchemaMatcher":
        from causegraph.schemas.matching import SchemaMatcher

        return SchemaMatcher(self._documents, self._upkeep, self._writer, self._catalogue)

    @cached_property
    def _clusters(self) -> "Clusters":
        from causegraph.schemas.clusters import Clusters

        return Clusters(self._documents, self._upkeep)

    @cached_property
    def _inducer(self) -> "Inducer":
        from causegraph.schemas.inducer import Inducer

        return Inducer(self._documents, self._upkeep, self._writer, self._catalogue, self._matcher)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. A private server keeps running until `stop`."""
        self.database.close()

    # Documents in and out

    def extract(
        self,
        sources: Source | Iterable[Source],
        *,
        extractor: Extractor | None = None,
        columns: Columns | None = None,
    ) -> Iterator[Graph]:
        """The graphs of files, folders or documents. No database is touched."""
        documents = read_documents(_stream(sources), columns=columns)
        return (extractor or self._extractor).extract(documents)

    def ingest(
        self,
        sources: Source | Iterable[Source],
        *,
        extractor: Extractor | None = None,
        columns: Columns | None = None,
        id_prefix: str = "",
        replace: bool = False,
        prune: bool = False,
        progress: Callable[[Report], None] | None = None,
        ray: bool | str = False,
        actors: int | None = None,
    ) -> Report:
        """Extract and store files, folders or documents. Bad input is listed in the report.

        An id that another source holds with other text is refused, unless `replace`. Rows that have
        left their table stay, unless `prune`. With `ray`, or a cluster's address there, the work is
        shared among `actors` replicas of the models.
        """
        extractor = extractor or self._extractor
        stages = choose_stages(extractor, self._writer.embed, ray, actors)
        with self._pipeline(id_prefix, replace, progress) as pipeline, stages as chosen:
            pipeline.ingest(_stream(sources), columns, extractor, chosen, prune)
        return pipeline.progress.report

    def import_graphs(
        self,
        sources: GraphSource | Iterable[GraphSource],
        *,
        id_prefix: str = "",
        replace: bool = False,
        progress: Callable[[Report], None] | None = None,
    ) -> Report:
        """Store graphs and schemas, or files of them, as they are. The options are `ingest`'s."""
        with self._pipeline(id_prefix, replace, progress) as pipeline:
            pipeline.import_records(_stream(sources))
        return pipeline.progress.report

    @contextmanager
    def _pipeline(self, *options: Any) -> Iterator[Pipeline]:
        self.database.create()
        self._upkeep.prepare()
        yield (pipeline := Pipeline(self._documents, self._writer, *options))
        if matched := matched_documents(self.database, pipeline.progress.replaced):
            self._matcher.match_again(matched)
        report = pipeline.progress.report
        self._upkeep.settle_kinds_after(report.added + report.replaced)

    def _chosen(self, ids: OneOrMore) -> list[str]:
        return self._documents.resolve_all(_several(ids)) or self._documents.ids()

    def export(self, ids: OneOrMore = ()) -> Iterator[Graph]:
        """The graphs of some documents, or of all."""
        yield from self._documents.graphs(self._chosen(ids))

    def delete(self, ids: OneOrMore) -> list[str]:
        """Remove documents, or a table's rows. If any is unknown, none is removed."""
        edits = self.kinds.edits()
        delete_documents(self.database, found := self._documents.resolve_all(_several(ids)))
        if self.kinds.edits() != edits:  # A move went with its document.
            self._writer.kinds.settled()
        return found

    def show(self, id: str) -> Graph:
        return next(self._documents.graphs([self._documents.resolve(id)]))

    def show_schema(self, id: str, *, level: int | None = None) -> Schema | None:
        """A document's links between its events' types. None if it has no link."""
        return abstract(self.show(id), level)

    def stats(self) -> dict[str, int]:
        return self._documents.counts()

    def is_empty(self) -> bool:
        """Whether it has no document, and no schema but the starters."""
        return self.database.is_empty()

    # Questions

    def explain(
        self,
        stories: str | Document | Iterable[str | Document],
        *,
        extractor: Extractor | None = None,
    ) -> Iterator[Explanation]:
        """The story of each document: its outcome, causes, steps, fix and proposals.

        A `Document` or a `Graph` need not be in the library, and is not stored.
        """
        runs = groupby(_stream(stories), type)
        graphs = [self._graphs_of(list(run), extractor) for _, run in runs]
        return map(explain, chain.from_iterable(graphs))

    def _graphs_of(self, alike: list[Any], extractor: Extractor | None) -> Iterable[Graph]:
        if isinstance(alike[0], str):
            return self._documents.graphs(self._documents.resolve_all(alike))
        return alike if isinstance(alike[0], Graph) else self.extract(alike, extractor=extractor)

    def find(self, text: OneOrMore, *, only: Filter = _ALL, every: bool = False) -> list[Match]:
        """The nodes that a question may mean, closest first: a few hundred, unless `every`."""
        return self._questions.find(_several(text), only, every).matches

    def cases(self, text: OneOrMore, *, also: OneOrMore = (), only: Filter = _ALL) -> Cases:
        """Every document that tells of an event, and the others that have its words."""
        return self._questions.cases([*_several(text), *_several(also)], only)

    def ask(
        self,
        question: Question,
        text: OneOrMore | None = None,
        *,
        also: OneOrMore = (),
        summary: bool | None = None,
        only: Filter = _ALL,
        omissions: bool = False,
        roots: bool = False,
        by: str | None = None,
        codebook: str | Path | None = None,
        **rules: Any,
    ) -> Summary | list[Chain]:
        """Ask "why", "effects" or "stops". By default it is a summary if many documents match."""
        texts = [*_several(() if text is None else text), *_several(also)]
        counting = Counting(omissions, roots, by, codebook)
        return self._questions.answer(texts, WalkRules(question, **rules), only, summary, counting)

    def why(
        self,
        text: OneOrMore,
        *,
        also: OneOrMore = (),
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
        only: Filter = _ALL,
    ) -> list[Chain]:
        """The chains, of up to `depth` links, that end at the event that `text` and `also` name.

        Links below `min_confidence` are not followed, nor proposals unless `hypothetical`.
        """
        rules = WalkRules("why", depth, top, min_confidence, hypothetical)
        return self._questions.chains([*_several(text), *_several(also)], rules, only)

    def effects(
        self, text: OneOrMore, *, also: OneOrMore = (), only: Filter = _ALL, **rules: Any
    ) -> list[Chain]:
        """The chains that start at an event. The options are those of `why`."""
        texts = [*_several(text), *_several(also)]
        return self._questions.chains(texts, WalkRules("effects", **rules), only)

    def stops(
        self, text: OneOrMore, *, also: OneOrMore = (), only: Filter = _ALL, **rules: Any
    ) -> list[Chain]:
        """What ended or prevented an event, failed to, or was only proposed: one link each."""
        texts = [*_several(text), *_several(also)]
        return self._questions.chains(texts, WalkRules("stops", **rules), only)

    def summary(
        self, text: OneOrMore | None = None, question: Question = "why", **options: Any
    ) -> Summary:
        """Count over the cases of an event, or with no `text`, over each document's own outcome.

        The options are those of `why` and of `ask`.
        """
        return cast(Summary, self.ask(question, text, summary=True, **options))

    def chains(
        self, source: str, target: str, *, depth: int = 6, only: Filter = _ALL, **rules: Any
    ) -> list[Chain]:
        """The chains from one event to another. The options are those of `why`.

        With `across`, a chain may hop between documents, at a concept that they share.
        """
        self._upkeep.refresh_concepts()
        return self._questions.between(source, target, WalkRules("chains", depth, **rules), only)

    def conflicts(self, *, min_confidence: float = 0, only: Filter = _ALL) -> list[Row]:
        """Each `cause` and `effect` that one document `enables` and another `blocks`."""
        self._upkeep.refresh_concepts()
        return self._questions.conflicts(min_confidence, only)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60,
    ) -> list[Row]:
        """The rows of a Cypher query, which may change the database only with `write`."""
        self._upkeep.refresh_shared()
        return self.database.query(cypher, dict(parameters or {}), write, timeout)

    def cookbook(self, name: str, parameters: Mapping[str, object] | None = None) -> list[Row]:
        """The rows of one of the ready-made queries."""
        return self.query(*recipe_values(name, parameters or {}))

    # Stories and schemas

    def similar(self, id: str, *, top: int = 10, by: str = "story") -> list[Resemblance]:
        """The other documents most like this one."""
        from causegraph.schemas.similarity import similar_stories

        self._upkeep.prepare()
        return similar_stories(self._documents, self._writer.kinds, id, top, by)

    def _story(self, story: str | Document, extractor: Extractor | None) -> str | Graph:
        if isinstance(story, Document) and not isinstance(story, Graph):
            return (extractor or self._extractor)([story])[0]
        return story

    def match(
        self,
        story: str | Document,
        *,
        top: int = MATCHES,
        min_score: float = FITS,
        extractor: Extractor | None = None,
    ) -> list[Resemblance]:
        """The schemas that fit a document, best first. They replace its stored matches.

        Nothing is stored for a `Document` or a `Graph`, which need not be in the library.
        """
        return self._matcher.match(self._story(story, extractor), top, min_score)

    def match_all(
        self,
        *,
        top: int = MATCHES,
        min_score: float = FITS,
        progress: OnCount = lambda done, of: None,
    ) -> dict[str, list[tuple[str, float]]]:
        """Match every document. Returns the ids and scores of each one's schemas."""
        return self._matcher.match_all(top, min_score, progress)

    def predict(
        self, story: str | Document, *, min_score: float = FITS, extractor: Extractor | None = None
    ) -> list[Prediction]:
        """The steps that the best fitting schema has and the story lacks. Nothing is stored."""
        return self._matcher.predict(self._story(story, extractor), min_score)

    def cluster(
        self,
        k: int | None = None,
        *,
        by: str = "story",
        seed: int = 0,
        about: OneOrMore = (),
        only: Filter = _ALL,
    ) -> list[Cluster]:
        """Split documents into `k` clusters, or as many as suit them. They replace any others."""
        return self._clusters.cluster(self._questions.documents(_several(about), only), k, by, seed)

    def clusters(self) -> list[Cluster]:
        """The clusters that are stored, largest first."""
        return self._clusters.clusters()

    def motifs(
        self,
        pattern: str | None = None,
        *,
        about: OneOrMore = (),
        only: Filter = _ALL,
        **options: Any,
    ) -> list[Motif]:
        """The small patterns that recur, or the one `pattern`. The options are the command's."""
        from causegraph.schemas.motif_search import find_motifs

        ids = self._questions.documents(_several(about), only)
        scheme = self._writer.kinds.settled()
        events = scheme.assigned(self._documents.stories(ids, links=True))
        return find_motifs(events, scheme, pattern, **options)

    def induce(
        self,
        ids: OneOrMore = (),
        *,
        cluster: str | int | None = None,
        about: OneOrMore = (),
        only: Filter = _ALL,
        name: str | None = None,
        min_support: float = MIN_SUPPORT,
        steps: int = STEPS,
    ) -> Schema:
        """Store the schema of some documents, in place of any induced one by that `name`.

        They are those of `ids` and `cluster`, if given, that pass `only` and are `about` an event.
        """
        named, texts = self._documents.resolve_all(_several(ids)), _several(about)
        named += self._clusters.get(cluster).members if cluster is not None else []
        if not (named or texts or only != _ALL):
            raise InputError(
                "Name the documents to induce a schema from, or give a `cluster` or `about`. "
                "Library.induce_all makes a schema for every family of stories."
            )
        passed = set(self._questions.documents(texts, only))
        if not (chosen := sorted(passed.intersection(named) if named else passed)):
            raise InputError("No document is left to induce from. Change the event or the filters.")
        return self._inducer.induce(chosen, texts, name, min_support, steps)

    def induce_all(
        self,
        *,
        min_support: float = MIN_SUPPORT,
        steps: int = STEPS,
        progress: OnCount = lambda done, of: None,
    ) -> SchemaSet:
        """Store a schema for each family of stories, in place of the last set, and match all."""
        return self._inducer.induce_all(min_support, steps, progress)

    def schemas(self) -> list[Row]:
        """Each schema's id, name and source, and its numbers of steps, links and documents."""
        return self._catalogue.schemas()

    def schema(self, id: str) -> Schema:
        """One schema, with its support and its documents. Its name serves as its id."""
        return self._catalogue.schema(id)

    def schema_evidence(self, id: str) -> list[list[Occurrence]]:
        """For each link of a schema, in order, the documents' own links that support it."""
        return self._catalogue.evidence(id).links

    def schema_quotes(self, id: str) -> SchemaEvidence:
        """What stands behind each of a schema's steps, and each of its links."""
        return self._catalogue.evidence(id)

    def export_schemas(self) -> Iterator[Schema]:
        """The schemas that a new library would not get back from the documents alone."""
        return self._catalogue.export()

    def delete_schemas(self, ids: OneOrMore) -> list[str]:
        """Remove schemas and their matches. If any is unknown, none is removed."""
        return self._catalogue.delete(_several(ids))

    def reembed(self, progress: OnCount = lambda done, of: None) -> int:
        """Replace the vectors that another model made. Counts the graphs and schemas."""
        return self._upkeep.reembed(progress)

    # Corrections

    def correct(
        self,
        id: str,
        action: Action,
        target: str,
        name: str | None = None,
        *,
        blocks: bool = False,
        modality: Modality | None = None,
        occurrence: int | None = None,
    ) -> Correction:
        """Make one correction. The `nodes` of the result are the ids of those that it is on.

        "accept", "reject", "reverse", "resign" and "add" take a link such as "n1:n2". "split" takes
        a node, and "add-node" a quote. "rename", "role" and "merge" take a node, and then its new
        name, its role, or the node that it absorbs.
        """
        request = Request(action, target, name, blocks, modality, occurrence)
        return self.correct_all(id, [request])[0]

    def correct_all(self, id: str, requests: Iterable[tuple[Any, ...]]) -> list[Correction]:
        """Make corrections in order, each a tuple of `correct`'s arguments: all of them or none."""
        self._upkeep.prepare()
        return self._reviewer.correct(id, [Request(*each) for each in requests])

    def corrections(self, id: str | None = None) -> list[Row]:
        """Those of a document or of the whole library, oldest first."""
        return self._reviewer.corrections(id)

    def undo(self, correction: str, id: str | None = None) -> Row:
        """Take back a correction, by its id; "last" is the latest of the document `id`."""
        self._upkeep.prepare()
        return self._reviewer.undo(correction, id)

    def corrected_graphs(self, id: str | None = None) -> Iterator[Graph]:
        """The documents that have corrections, as they now stand: data for `train`."""
        return self._documents.graphs(dict.fromkeys(r["document"] for r in self.corrections(id)))

    # Pages and other tools

    def report(
        self, id: str | None = None, *, about: OneOrMore = (), only: Filter | None = None
    ) -> str:
        """An HTML page on one document, or on those that pass `only` and are `about` an event."""
        from causegraph.workbench.report.reports import Reports

        self._upkeep.prepare()
        parts = self._questions, self._catalogue, self._matcher, self._clusters
        reports = Reports(self._documents, self._writer.kinds, *parts)
        return (
            reports.on_document(id)
            if id
            else reports.on_library(_several(about or ()), only or _ALL)
        )

    def story_picture(
        self, story: str | Document, *, extractor: Extractor | None = None
    ) -> "Picture":
        """The leading rows of `explain`, as one diagram."""
        from causegraph.workbench.pictures.picture import Picture

        graph = self._story(story, extractor)
        return Picture.of_story(graph if isinstance(graph, Graph) else self.show(graph))

    def summary_picture(
        self,
        text: OneOrMore | None = None,
        question: Question = "why",
        *,
        also: OneOrMore = (),
        only: Filter = _ALL,
        omissions: bool = False,
        roots: bool = False,
        codebook: str | Path | None = None,
        **rules: Any,
    ) -> "Picture":
        """An event's bow-tie, beside the bars of the `summary` that the same options ask for."""
        from causegraph.workbench.pictures.picture import Picture

        texts = [*_several(() if text is None else text), *_several(also)]
        counting = Counting(omissions, roots, None, codebook)
        bow_tie = self._questions.bow_tie(texts, WalkRules(question, **rules), only, counting)
        return Picture.of_event(bow_tie, only)

    def schema_picture(self, id: str) -> "Picture":
        """A schema's bow-tie. If no document follows it, its steps and links."""
        from causegraph.workbench.pictures.picture import Picture

        return Picture.of_schema(self._matcher.following(id))

    def browser(self) -> str | None:
        """The address of Neo4j Browser on the private server. An outside server has its own."""
        self.database.require()
        self.start()
        return None if self.uri else self.server.start().guided_browser

    def to_networkx(self, ids: OneOrMore = ()) -> "nx.MultiDiGraph[str]":
        from causegraph.workbench.conversion import to_networkx

        return to_networkx(self.export(ids))

    def to_pandas(self, ids: OneOrMore = ()) -> dict[str, "pd.DataFrame"]:
        """The frames "documents", "nodes" and "links"."""
        return bridges.to_frames([*self.export(ids)])

    def to_torch_geometric(self, ids: OneOrMore = ()) -> list[Any]:
        """A `Data` for each document."""
        graphs = read_signed_graphs(self.database, self._chosen(ids), vectors=True)
        return [bridges.to_data(each) for each in graphs]

    def py2neo(self) -> Any:
        """A connected py2neo `Graph`, for notebooks that were written for it."""
        return bridges.to_py2neo(self.database)

    # The server

    def start(self) -> None:
        """Start the server, and make the library if it is not there."""
        self.database.create()
        self._upkeep.refresh_shared()

    def stop(self) -> bool:
        """Stop the private server, and say whether it was running."""
        self.close()
        return administration.private_server(self.database).stop()

    def status(self) -> dict[str, str | int]:
        return administration.server_status(self.database)

    def backup(self, file: str | Path) -> None:
        """Copy the private library to one file. The server is stopped for it."""
        administration.back_up_library(self.database, Path(file))

    def restore(self, file: str | Path, *, replace: bool = False) -> None:
        """Make the private library what it was at a backup. It must be empty, unless `replace`."""
        administration.restore_library(self.database, Path(file), replace)

    def doctor(self) -> list[Row]:
        """A row for each check of the installation. What is missing is downloaded."""
        from causegraph.workbench.doctor import run_checks

        return [*run_checks(self.database)]

    # This comes last, since its name hides the built-in one from what follows it.

    def list(self) -> list[Row]:
        """Each document's id, title, date and source, and its numbers of nodes and links."""
        return self.database.read("documents")

"""A schema: the causal shape that many stories share. It is one line of a graph file."""

import json
from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from causegraph.records.base import Id, Record, Text
from causegraph.records.event_types import at_level
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import NodeKind, Relation, Role


class Step(Record):
    """A part that an event plays in a schema. `examples` are other words for it.

    It takes events of its `kinds`. If it has none, they are read from its words. A story does not
    follow the schema without the step whose `role` is "outcome", or one that is `required`.
    `support` counts the schema's documents that have the step, and `share` is that over them all.
    """

    id: Id
    label: Text
    kind: NodeKind = "event"
    type: Text | None = None
    negated: bool = False
    examples: list[Text] = []
    kinds: list[Text] = []
    role: Role | None = None
    required: bool = False
    support: int | None = None
    share: float | None = None


class SchemaLink(Record):
    """`support` counts the schema's documents that have this very link between the two steps."""

    source: Id
    target: Id
    relation: Relation
    support: int | None = None
    share: float | None = None


class Instance(Record):
    """A document that follows a schema. `roles` maps the ids of its nodes to those of steps.

    A node of several kinds, such as "fell from the ladder", may have `further_roles`.
    One that the schema was made from is a `founder`, and matching it again leaves it in place.
    """

    document: Id
    score: float = 1.0
    roles: dict[Id, Id] = {}
    further_roles: dict[Id, list[Id]] = {}
    founder: bool = False

    @classmethod
    def of(
        cls, document: str, score: float, steps: Mapping[str, Sequence[str]], founder: bool = False
    ) -> Self:
        """`steps` has all the steps of each node, its main one first."""
        return cls(
            document=document,
            score=score,
            roles={node: own[0] for node, own in steps.items()},
            further_roles={node: list(own[1:]) for node, own in steps.items() if own[1:]},
            founder=founder,
        )

    def steps(self) -> dict[str, list[str]]:
        further = self.further_roles
        return {node: [step, *further.get(node, ())] for node, step in self.roles.items()}


class Schema(Record):
    """`source` says where it came from: "starter", "induced", a corpus or a file.

    `text_embedding` stands for its topic in place of its name and description. An induced schema
    has the mean of its documents', and their usual cosine with it is its `cohesion`. It is a
    `family` if it is one of the library's own set, which is replaced as a whole.
    """

    record: Literal["schema"] = "schema"
    id: Id
    name: Text = ""
    description: Text = ""
    source: Text | None = None
    nodes: list[Step] = Field(min_length=1)
    edges: list[SchemaLink] = []
    instances: list[Instance] = []
    text_embedding: list[float] | None = Field(default=None, min_length=384, max_length=384)
    cohesion: float | None = Field(default=None, gt=0, le=1)
    family: bool = False

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        ids = {step.id for step in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two steps have the same id; give each its own")
        for edge in self.edges:
            for end in {edge.source, edge.target} - ids:
                raise ValueError(f"a link ends at {end!r}, which is not a step; add that step")
        if self.text_embedding and not any(self.text_embedding):
            raise ValueError("text_embedding is all zeros; leave it out")
        self.name = self.name or self.id
        self.edges = list({(e.source, e.target, e.relation): e for e in self.edges}.values())
        return self

    def prose(self) -> str:
        """Its name and description, for which the names of its steps may stand in."""
        steps = ". ".join(step.label for step in self.nodes)
        return f"{self.name}. {self.description.strip() or steps}"

    def outcome_kinds(self) -> set[str]:
        return {kind for step in self.nodes if step.role == "outcome" for kind in step.kinds}

    def prefixed(self, prefix: str) -> Self:
        """With a prefix to its id, and to those of its documents."""
        instances = [i.model_copy(update={"document": prefix + i.document}) for i in self.instances]
        return self.model_copy(update={"id": prefix + self.id, "instances": instances})

    def to_json(self) -> str:
        """One line of a graph file, without shares, or the optional fields that are empty."""
        record = self.model_dump(exclude_none=True)
        for part in record, *record["nodes"], *record["edges"], *record["instances"]:
            part.pop("share", None)
            for name in "family", "kinds", "required", "further_roles":
                if not part.get(name, True):
                    del part[name]
        return json.dumps(record)


def abstract(graph: Graph, level: int | None = None) -> Schema | None:
    """A graph's real links, between the types of its events at `level` of the hierarchy.

    An event with no type keeps its name. A graph with no such link has no schema.
    """
    facts = [edge for edge in graph.edges if edge.is_fact]
    linked = {end for edge in facts for end in (edge.source, edge.target)}
    steps = []
    for node in graph.nodes:
        if node.id in linked:
            type = at_level(node.type, level) if node.type and node.kind == "event" else None
            label = "Participant" if node.kind == "participant" else type or node.label
            fields = node.model_dump(include={"id", "kind", "negated"})
            steps.append(Step(**fields, label=label, type=type, examples=[node.label]))
    if not steps:
        return None
    return Schema(
        id=f"{graph.id}:schema",
        name=", ".join(list(dict.fromkeys(s.label for s in steps if s.kind == "event"))[:4]),
        source=graph.source,
        nodes=steps,
        edges=[SchemaLink(source=e.source, target=e.target, relation=e.relation) for e in facts],
        instances=[Instance(document=graph.id, roles={s.id: s.id for s in steps}, founder=True)],
    )

"""Kinds in Neo4j: the events of each graph, their kinds, and the user's edits."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.keys import uid
from causegraph.records.kinds import EVENT, NO_NODE, KindEdit, KindTree
from causegraph.records.story import Story, StoryLink, StoryNode

Scores = dict[str, float]  # By the ids of an event's narrowest kinds.


def to_story(row: Row) -> Story:
    """From an item of stories.cypher. What was deleted or joined up in Cypher is left out."""
    nodes = {node[0]: StoryNode._make(node) for node in row["nodes"]}
    events = np.frombuffer(row["events"] or b"", EVENT)
    if gone := set(events["node"].tolist()) - nodes.keys() - {NO_NODE}:
        events = events[~np.isin(events["node"], list(gone))]
    keys = {node.key for node in nodes.values()}
    prompts = {(link[1], link[0]) for link in row["links"] if link[2] == "ENABLES"}
    links = [
        StoryLink._make([*link, (link[0], link[1]) in prompts])
        for link in row["links"]
        if link[1] in keys
    ]
    return Story._make([*row["document"], events, nodes, sorted(links, key=lambda link: link[:3])])


def kind_rows(tree: KindTree, ids: Iterable[str]) -> list[Row]:
    """The `$rows` of write_kinds.cypher, for these kinds and those above them."""
    return [
        {
            "uid": uid("kind", id),
            "parent": (parent := tree[id].parent) and uid("kind", parent),
            "properties": tree[id].model_dump(include={"id", "name", "description", "source"})
            | {"part": tree.part(id), "phrases": tree[id].phrases or None},
        }
        for id in sorted({above for id in ids for above in tree.lineages[id]})
    ]


class Assignment(NamedTuple):
    """The `kinds` of each event of some stories. `contents` has their graphs' checksums."""

    stories: Sequence[Story]
    contents: Sequence[str]
    kinds: Sequence[Scores]
    tree: KindTree
    model: str
    scheme: str

    def write(self, run: Run) -> None:
        used = {id for own in self.kinds for id in own}
        uids, kinds = {id: uid("kind", id) for id in used}, iter(self.kinds)
        rows = [
            _event_row(story, [next(kinds) for _ in story.events], uids) | {"content": content}
            for story, content in zip(self.stories, self.contents, strict=True)
        ]
        run("write_kinds", rows=kind_rows(self.tree, used))
        run("write_events", rows=rows, model=self.model, scheme=self.scheme)


def _event_row(story: Story, kinds: Sequence[Scores], uids: Mapping[str, str]) -> Row:
    nodes, unlinked = {}, []
    events = story.events[["node", "start", "end", "happened"]].tolist()
    for (position, start, end, happened), own in zip(events, kinds, strict=True):
        rows = [{"kind": uids[id], "score": own[id], "happened": happened} for id in own]
        if position == NO_NODE:
            unlinked += [row | {"start": start, "end": end} for row in rows]
        else:
            nodes[story.nodes[position].key] = rows
    graph = uid("graph", story.id)
    return {"graph": graph, "events": story.events.tobytes(), "nodes": nodes, "unlinked": unlinked}


def note_change(run: Run) -> None:
    """What is discovered depends on all the documents, so it is worked out again after this."""
    run("set_library", properties={"last_change": uuid4().hex})


def read_edits(run: Run) -> list[KindEdit]:
    return [
        KindEdit.model_validate_json(row["record"]).model_copy(update={"document": row["document"]})
        for row in run("kind_edits")
    ]


def write_edit(run: Run, edit: KindEdit) -> None:
    run(
        "write_kind_edit",
        **edit.model_dump(include={"id", "description"}),
        uid=uid("edit", edit.id),
        record=edit.model_dump_json(exclude={"document"}, exclude_defaults=True),
        document=edit.document and uid("document", edit.document),
    )

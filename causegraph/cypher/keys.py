"""The uids of stored nodes, and the checksums that tell what has changed."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from causegraph.records.graph import Document, Graph
from causegraph.records.graph_parts import STORY_FIELDS


def checksum(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def uid(kind: str, name: str) -> str:
    """Hashed, as Neo4j cannot index a long string."""
    return f"{kind}:{checksum(name)[:32]}"


def input_checksum(document: Document, provenance: Mapping[str, Any]) -> str:
    """Covers all that decides a document's graph: text, metadata, extractor, weights, settings."""
    return checksum(document.model_dump(include=set(Document.model_fields)), provenance)


def content_checksum(graph: Graph) -> str:
    """Fields that earlier formats lacked count only if they are set."""
    unset = {name for name in ("date_source", "headings") if not getattr(graph, name)}
    content = graph.model_dump(exclude=unset)
    for node in content["nodes"]:
        for name in STORY_FIELDS:
            if node[name] is None:
                del node[name]
    return checksum(content)

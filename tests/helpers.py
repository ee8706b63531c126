"""What the tests of several folders share."""

from pathlib import Path

from causegraph import Columns, Document
from causegraph.loader.files import read_documents

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def read(reader, *paths):
    failures = []
    return list(reader(paths, failures.append)), [str(failure) for failure in failures]


def extract(extractor, text):
    return extractor([Document(id="d", text=text)])[0]


def link(graph, cause, effect):
    """The surest edge between the nodes whose names hold these words."""
    names = {node.id: node.label.lower() for node in graph.nodes}
    found = [e for e in graph.edges if cause in names[e.source] and effect in names[e.target]]
    assert found, [(names[e.source], e.relation, names[e.target]) for e in graph.edges]
    return max(found, key=lambda edge: edge.confidence or 0)


def documents(path, content=None, **columns):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents([path], columns=Columns(**columns)))

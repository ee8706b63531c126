import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import RESIN, node_count

from causegraph.errors import InputError
from causegraph.loader.corpora import download
from causegraph.loader.schema_file import parse_schemas
from causegraph.records.arrows import parse_chain

TORQUESTRA = [
    {
        "source": "torque",
        "torque_id": "raid_sentid_1",
        "text": "Raiders attacked, and the market closed.",
        "questions": ["What happened first?"],
        "answers": [["attacked"]],
        "event_types": {"attacked": "Action;Violence;Attack"},
        "causal_graph": [
            {"head": "Entity::Raiders", "rel": "ENABLES", "tail": "attacked"},
            {"head": "attacked", "rel": "BLOCKS", "rel_full": "BLOCKS::ENDS", "tail": "the market"},
        ],
    }
]


@pytest.mark.slow
def test_torquestra_and_resin_are_imported_with_their_schemas(library, tmp_path):
    empty = node_count(library)
    for name, corpus in ("t.json", TORQUESTRA), ("r.json", RESIN):
        (tmp_path / name).write_text(json.dumps(corpus))
    library.import_graphs(tmp_path)
    [graph] = library.export()
    assert graph.edges[1].subrelation == "ENDS" and graph.metadata["temporal_questions"]
    schema = library.schema(f"{graph.id}:schema")
    assert [step.label for step in schema.nodes] == ["Participant", "Attack", "the market"]
    assert [link.support for link in schema.edges] == [1, 1]
    [bread] = library.export_schemas()
    assert ([step.label for step in bread.nodes], len(bread.edges)) == (["Knead", "Bake"], 1)
    library.delete(graph.id)
    library.delete_schemas(bread.id)
    assert node_count(library) == empty


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    data = tmp_path / "served" / download.COMMIT / "data"
    data.mkdir(parents=True)
    (data / "a.json").write_bytes(b"[]")
    monkeypatch.setattr(download, "FILES", {"a.json": hashlib.sha256(b"[]").hexdigest()})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", data / "a.json"
        server.shutdown()


def test_fetch_checks_what_it_downloads_and_keeps_it(mirror, cli, tmp_path):
    (url, served), folder = mirror, tmp_path / "corpora"
    served.write_bytes(b"[1]")
    assert "checksum" in cli("datasets", "fetch", folder, "--mirror", url).stderr
    assert not list(folder.iterdir())
    served.write_bytes(b"[]")
    assert cli("datasets", "fetch", folder, "--mirror", url).exit_code == 0
    served.unlink()
    assert download.fetch(folder, url)[0].read_bytes() == b"[]"
    with pytest.raises(InputError, match=r"404.*`mirror`"):
        download.fetch(tmp_path / "other", url)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a", "not TOML"),
        ('name = "a"', "in brackets"),
        ("[a]", r"\[a\]: it has no links"),
        ('[a]\nlinks = ["x -> y"]', "no relation"),
        ('[a]\nlinks = ["x -CAUSES-> y"]', "-ENABLES->"),
        ('[a]\nlinks = ["x -BLOCKS-> y"]\nsteps.z = "zed"', "spelling"),
        ('[a]\nlinks = ["x -BLOCKS-> y"]\nlink = 1', "link"),
    ],
)
def test_a_faulty_schema_file_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_schemas(text, "file")


_TERMS = st.from_regex(r"[a-z*]([a-z -]{0,6}[a-z])?", fullmatch=True)


@given(_TERMS, st.lists(st.tuples(st.booleans(), st.sampled_from([1, -1]), _TERMS), min_size=1))
def test_a_written_chain_is_read_back(first, steps):
    text = first
    for forward, sign, term in steps:
        relation = "ENABLES" if sign > 0 else "blocks"
        text += f" -{relation}-> {term}" if forward else f" <-{relation}- {term}"
    terms, arrows = parse_chain(text)
    assert terms == [first, *(term for _, _, term in steps)]
    assert [(a < b, sign) for a, b, sign in arrows] == [step[:2] for step in steps]


@given(st.text("ab -<>*ENABLES"))
def test_any_text_is_a_chain_or_a_clear_error(text):
    try:
        terms, arrows = parse_chain(text)
    except InputError as error:
        assert "-ENABLES->" in str(error)
    else:
        assert len(terms) == len(arrows) + 1

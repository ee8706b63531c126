import json

import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st
from stories import flood

from causegraph import Graph
from causegraph.errors import InputError
from causegraph.loader.files import read_documents, read_graphs
from causegraph.loader.records import parse_graph
from causegraph.loader.text import decode


def test_a_folder_gives_its_readable_files_in_order(tmp_path):
    (tmp_path / "sub dir").mkdir()
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/hidden.txt").write_text("Hidden.")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    (tmp_path / "sub dir/É.TXT").write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.")
    (tmp_path / "a.md").write_text("# Outage\n\nIt *broke*.")
    documents, failures = read(read_documents, tmp_path)
    assert [(d.title, d.text) for d in documents] == [
        ("Outage", "Outage\n\nIt broke."),
        ("É", "One.\nTwo."),
    ]
    assert documents[0].id == str((tmp_path / "a.md").resolve())
    assert failures == [f"{tmp_path}: passed over 1 other files (.png)"]


def test_json_lines_keep_text_unchanged_and_other_keys_as_metadata(tmp_path):
    path = tmp_path / "rows.jsonl"
    rows = [
        {"id": 7, "text": " a\r\nb\u2028c ", "site": "north", "title": None},
        {"text": "Second."},
    ]
    path.write_text("\n\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "utf-8")
    (first, second), _ = read(read_documents, path)
    assert (first.id, first.text, first.metadata) == ("7", " a\r\nb\u2028c ", {"site": "north"})
    assert second.id == f"{path.resolve()}#3"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b" \n", "holds no text"),
        ("binary.txt", b"a\0b", "binary"),
        ("report.doc", b"x", "convert it"),
        ("none.jsonl", b"\n", "holds no record"),
        ("broken.jsonl", b'{"text": ', "line 1: not JSON"),
        ("list.jsonl", b"[1]", "not a JSON object"),
        ("body.jsonl", b'{"body": "x"}', 'under "text"'),
        ("half.jsonl", b'{"text": "\\ud800"}', "surrogate"),
        ("missing.txt", None, "No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_are_read(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.txt").write_text("Fine.")
    documents, [failure] = read(read_documents, tmp_path / name, tmp_path / "good.txt")
    assert [document.text for document in documents] == ["Fine."]
    assert name in failure and cause in failure


def test_a_bad_line_does_not_lose_its_neighbours(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_bytes(b'{"text": "a"}\n\xff\n{"text": "b"}\n')
    documents, [failure] = read(read_documents, path)
    assert [document.text for document in documents] == ["a", "b"]
    assert "line 2" in failure


NODE = {"id": "a", "kind": "event", "label": "rain"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"nodes": [NODE, NODE]}, "same id"),
        ({"nodes": [NODE], "edges": [{"source": "a", "target": "b", "relation": "BLOCKS"}]}, "'b'"),
        (
            {"edges": [{"source": "a", "target": "a", "relation": "CAUSES"}]},
            "'ENABLES' or 'BLOCKS'",
        ),
        ({"nodes": [NODE | {"mentions": [{"start": 0, "end": 9}]}]}, "not within the text"),
        ({"text": "Rain fell."}, "causegraph ingest"),
    ],
)
def test_a_bad_graph_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        parse_graph(json.dumps({"id": "g"} | fields), "file", None)


def test_a_graph_file_round_trips(tmp_path):
    path = tmp_path / "graphs.jsonl"
    path.write_text(flood().to_json())
    [graph], _ = read(read_graphs, path)
    assert graph.model_dump() == flood().model_dump()


@given(text=st.text(), label=st.text())
def test_any_text_survives_the_graph_file(text, label):
    graph = Graph(id="g", text=text, nodes=[NODE | {"label": label}])
    assert "\n" not in graph.to_json()
    assert parse_graph(graph.to_json(), "file", None).model_dump() == graph.model_dump()


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf"]), max_size=40))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(f"The {text}".encode()) == f"The {text}"


@pytest.mark.parametrize(
    "text",
    [
        "Ovnen revnede, fordi termostaten sad fast hele natten, og ingen havde ansvaret for at "
        "efterse den. Det tog tre uger at reparere ovnen, og der var ikke penge til en ny.",
        "温控器整夜卡住导致窑炉开裂。",
    ],
)
def test_another_language_is_refused(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert "not English" in read(read_documents, tmp_path)[1][0]


def test_a_foreign_name_does_not_make_a_text_foreign(tmp_path):
    (tmp_path / "a.txt").write_text("The ferry Надежда Севера sank.", "utf-8")
    assert read(read_documents, tmp_path)[0]


@pytest.mark.slow
def test_ingest_ends_with_what_was_read_and_what_was_not(library, cli, tmp_path):
    files = {"a.txt": "It broke.", "b.docx": "no", "c.png": "", "d.jsonl": '{"text": "It is."}\n{'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert cli("ingest", tmp_path).stderr.splitlines()[-1] == (
        "Documents: 2 added, 0 replaced, 0 unchanged, 2 failed. Files: 1 read, "
        "1 read in part (d.jsonl), 1 not read (b.docx), 1 of other kinds passed over"
    )


def test_keys_that_only_share_a_name_with_a_field_stay_metadata(tmp_path):
    own = {"headings": ["Summary"], "date_source": "the log"}
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "It broke."} | own))
    assert read(read_documents, path)[0][0].metadata == own

"""A report stays one document as its file changes, and never takes another's place."""

import csv
import json
import shutil

import pytest

from causegraph import Document, Link
from causegraph.errors import NotFoundError
from causegraph.ingest.edits import pair_edited_rows

pytestmark = pytest.mark.slow

KILN = "The kiln cracked because the thermostat stuck."
TANK = "The tank overflowed because the valve jammed."
BARN = "The barn burned down because lightning struck its roof."
HOIST = "The crate fell because the hoist cable snapped."
FORM = (
    "This notice must be completed by the supervisor on duty within one working day, and sent to "
    "the safety office together with any photographs, sketches and statements from witnesses. "
    "Keep a copy on site for five years, and show it to an inspector who asks for it. "
)


def write(path, *texts):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        else:
            csv.writer(file).writerows([["site", "text"], *(["north", text] for text in texts)])
    return path


@pytest.fixture
def ingest(library, extractor):
    return lambda *paths, **options: library.ingest(paths, extractor=extractor, **options)


def held(library):
    """Each text, with its number of links."""
    return sorted((graph.text, len(graph.edges)) for graph in library.export())


def reject(library, id):
    [link] = Link.all_of(library.show(id))
    library.correct(id, "reject", link.id)


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl"])
def test_a_row_keeps_its_id_and_corrections_as_others_come_and_go(library, ingest, tmp_path, name):
    ingest(path := write(tmp_path / name, KILN, TANK, BARN))
    reject(library, f"{path}#2")
    report = ingest(write(path, BARN, TANK))
    assert (report.unchanged, report.missing) == (2, 1)
    assert held(library) == [(BARN, 1), (KILN, 1), (TANK, 0)]

    edited = TANK.replace("the valve", "the inlet valve")
    report = ingest(write(path, HOIST, edited, BARN), prune=True)
    assert (report.added, report.replaced, report.unchanged, report.pruned) == (1, 1, 1, 1)
    assert held(library) == [(BARN, 1), (HOIST, 1), (edited, 0)]
    assert library.show(f"{path}#2").text == edited


def test_next_month_s_rows_join_last_month_s_and_delete_takes_the_table(library, cli, tmp_path):
    cli("ingest", path := write(tmp_path / "export.csv", KILN, TANK), path)
    cli("ingest", write(tmp_path / "other.csv", KILN))
    assert "2 of the rows that it had" in cli("ingest", write(path, BARN, HOIST)).stderr
    assert [text for text, _ in held(library)] == [BARN, HOIST, KILN, KILN, TANK]
    assert cli("delete", "export.csv").exit_code == 0
    assert [row["id"] for row in library.list()] == [f"{tmp_path}/other.csv#1"]


def test_a_row_that_cannot_be_read_is_not_pruned(library, ingest, tmp_path):
    ingest(path := write(tmp_path / "t.jsonl", KILN, TANK))
    path.write_text(path.read_text().replace("{", "", 1))
    assert ingest(path, prune=True).pruned == 0 and len(held(library)) == 2


def test_rows_with_their_own_ids_are_pruned_but_not_those_of_another_prefix(
    library, ingest, tmp_path
):
    (path := tmp_path / "t.csv").write_text(f"id,text\n1,{KILN}\n2,{TANK}\n")
    ingest(path, id_prefix="b-")
    ingest(path)
    assert ingest(path, prune=True).pruned == 0
    path.write_text(f"id,text\n2,{TANK}\n")
    ingest(path, prune=True, id_prefix="b-")
    assert [row["id"] for row in library.list()] == ["1", "2", "b-2"]


def test_imported_rows_do_not_replace_other_reports(library, cli, tmp_path):
    for text in KILN, TANK:
        graphs = cli("extract", write(tmp_path / "export.csv", text)).stdout
        result = cli("import", "-", input=graphs)
    assert "--id-prefix" in result.stderr and held(library) == [(KILN, 1)]


def rows(prefix, *cells):
    return [
        Document(id=f"{prefix}{n}", **({"text": each} if isinstance(each, str) else each))
        for n, each in enumerate(cells)
    ]


@pytest.mark.parametrize(
    ("old", "new", "unchanged", "expected"),
    [
        ([KILN], [KILN.replace("cracked", "craked")], [], {"new0": "old0"}),
        ([KILN], [f"{KILN} Work stopped for two days."], [TANK], {"new0": "old0"}),
        ([KILN], ["The kiln cracked because the door jammed."], [TANK], {}),
        ([FORM + KILN], [FORM + TANK], [], {}),
        ([FORM + KILN], [FORM + TANK], [FORM + BARN], {}),
        ([FORM + KILN], [FORM + KILN.replace("kiln", "oven")], [FORM + BARN], {"new0": "old0"}),
        ([f"Pump {n} failed in the night." for n in "12"], ["Pump 3 failed in the night."], [], {}),
        ([{"text": KILN, "date": "2024-01"}], [{"text": KILN, "date": "2024-02"}], [TANK], {}),
        (
            [{"text": KILN, "metadata": {"status": "open"}}],
            [{"text": KILN, "metadata": {"status": "closed", "cost": 3}}],
            [TANK],
            {"new0": "old0"},
        ),
        (
            [{"text": KILN, "metadata": {"site": "north"}}, TANK],
            [{"text": KILN, "metadata": {"site": "south"}}, BARN],
            [],
            {},
        ),
    ],
)
def test_an_edit_is_told_from_another_report(old, new, unchanged, expected):
    assert pair_edited_rows(rows("old", *old), rows("new", *new), unchanged) == expected


def test_a_moved_folder_keeps_its_documents_corrections_and_ids(library, ingest, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    write(old / "t.csv", KILN, TANK)
    (old / "barn.txt").write_text(BARN)
    (old / "hoist.txt").write_text(HOIST)
    ingest(old)
    library.cluster(1)
    for name in "t.csv#2", "barn.txt", "hoist.txt":
        reject(library, f"{old}/{name}")
    old.rename(new)
    (new / "hoist.txt").write_text(edited := HOIST.replace("the hoist", "the old hoist"))
    report = ingest(new)
    assert (report.moved, report.added, report.replaced, report.unchanged) == (4, 0, 1, 3)
    assert held(library) == [(BARN, 0), (edited, 0), (KILN, 1), (TANK, 0)]
    assert library.show(f"{old}/t.csv#2").id == f"{new}/t.csv#2"
    assert library.why("the kiln cracked")[0].document == f"{new}/t.csv#1"
    assert library.clusters()[0].size == 4

    shutil.copytree(new, old)
    assert ingest(old).added == 4


def test_another_report_with_the_name_of_a_deleted_file_is_added(library, ingest, tmp_path):
    for month, text in ("may", KILN), ("june", TANK):
        (path := tmp_path / month / "report.txt").parent.mkdir()
        path.write_text(FORM + text)
        assert ingest(path).added == 1
        path.unlink()
    with pytest.raises(NotFoundError, match="could be"):
        library.show("report.txt")


def test_files_can_be_edited_after_an_export_and_an_import(library, ingest, cli, tmp_path):
    files = tmp_path / "files"
    write(files / "t.csv", TANK, BARN)
    (files / "kiln.txt").write_text(KILN)
    (files / "own.jsonl").write_text(json.dumps({"id": "h", "text": HOIST}))
    ingest(files)
    (saved := tmp_path / "saved.jsonl").write_text(cli("export").stdout)
    library.delete([row["id"] for row in library.list()])
    library.import_graphs(saved)
    for path in files.iterdir():
        path.write_text(path.read_text().replace("because the", "because the old"))
    report = ingest(files)
    assert (report.failures, report.added, report.replaced, report.unchanged) == ([], 0, 3, 1)

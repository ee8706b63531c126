"""Where a document's date comes from, and that it is stored with its source."""

import json

import pytest
from helpers import documents

from causegraph import Graph
from causegraph.loader.dates import date_in_opening, iso

TANK = "The tank overflowed because the valve jammed."


def dated(path, content, **columns):
    return [(each.date, each.date_source) for each in documents(path, content, **columns)]


@pytest.mark.parametrize(
    ("value", "date"),
    [
        ("25/03/68", "1968-03-25"),
        ("25/03/21", "2021-03-25"),
        ("2024 March 31", "2024-03-31"),
        ("31-Mar-24", "2024-03-31"),
        ("2024-03-31T23:00:00.000-0800", "2024-03-31"),
        ("1711843200000", "2024-03-31"),
        ("2024-02-30", None),
        ("12.5", None),
        ("soon", None),
    ],
)
def test_a_cell(value, date):
    assert iso(value) == date


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("On June 4, 2016, a tank burst.", "2016-06-04"),
        ("AT 9:30 A.M. ON JUNE 4 2016 A TANK BURST.", "2016-06-04"),
        ("Tank report\n\nOn Saturday 4th of June 2016 it burst.", "2016-06-04"),
        ("In June 2016 a tank burst.", "2016-06"),
        ("On 6/4/2016 a tank burst.", "2016"),
        ("On 6/4/2016 a tank burst. It was mended on 6/30/2016.", "2016-06-04"),
        ("A tank, last inspected on May 1, 2009, burst on 2016-06-04.", "2016-06-04"),
        ("A 1987 tank may 3 times have leaked, with version 1.2.2016.7.", None),
        (f"{TANK} " * 20 + "On June 4, 2016, it was mended.", None),
    ],
)
def test_an_opening(text, date):
    assert date_in_opening(text, None) == date


@pytest.mark.parametrize("name", ["ACCIDENT_DT", "Event Start Date", "Occurred On", "startedAt"])
def test_the_day_of_the_event_beats_other_days(tmp_path, name):
    content = f"Birth date,Reported,{name},text\n1970-01-01,2024-04-09,03/31/2024,{TANK}\n"
    assert dated(tmp_path / "a.csv", content) == [("2024-03-31", f"column {name}")]
    assert documents(tmp_path / "a.csv")[0].metadata[name] == "03/31/2024"


def test_each_source_yields_to_the_one_before(tmp_path):
    text = f"On June 4, 2016, it rained. {TANK}"
    named = tmp_path / "2020-01-02-tank.md"
    assert dated(named, f"---\ndate: 2024-03-31\n---\n{text}") == [("2024-03-31", "front matter")]
    assert dated(named, text) == [("2020-01-02", "file name")]
    assert dated(tmp_path / "20200102A007.md", text) == [("2016-06-04", "text")]
    table = f'date,text\n2024-03-31,"{text}"\n,"{text}"\n,{TANK}\n'
    assert dated(tmp_path / "2020-01-02-export.csv", table) == [
        ("2024-03-31", "column date"),
        ("2016-06-04", "text"),
        (None, None),
    ]


def test_a_json_line_s_date_is_read_as_a_cell_is_and_never_lost(tmp_path):
    def lines(*dates):
        content = "\n".join(json.dumps({"text": TANK, "date": each}) for each in dates)
        return [(d.date, d.metadata.get("date")) for d in documents(tmp_path / "a.jsonl", content)]

    assert lines("2024-03-31", "soon") == [("2024-03-31", None), (None, "soon")]
    assert lines("01/02/2024") == [(None, "01/02/2024")]
    assert lines("01/02/2024", "31/01/2024")[0] == ("2024-02-01", "01/02/2024")


def test_the_source_and_the_headings_are_stored_and_exported(library, extractor, tmp_path):
    (path := tmp_path / "2024-03-31.md").write_text(f"## Root cause\n\n{TANK}")
    library.ingest(path, extractor=extractor)
    query = "MATCH (d:Document) RETURN d.date_source AS source, d.headings AS headings"
    assert library.query(query) == [{"source": "file name", "headings": ["Root cause"]}]
    [graph] = library.export()
    assert json.loads(graph.to_json())["headings"] == [{"start": 0, "end": 10, "level": 2}]
    assert library.import_graphs(Graph(**json.loads(graph.to_json()))).unchanged == 1


def test_rows_that_were_stored_undated_gain_dates_and_stay_themselves(library, extractor, tmp_path):
    days = "03/30/2024", "03/31/2024"
    path = tmp_path / "a.csv"
    library.import_graphs(
        Graph(id=f"{path}#{n}", text=TANK, metadata={"ACCIDENT_DT": day}, text_file=str(path))
        for n, day in enumerate(days, 1)
    )
    path.write_text("ACCIDENT_DT,text\n" + "".join(f"{day},{TANK}\n" for day in days[::-1]))
    report = library.ingest(path, extractor=extractor)
    assert (report.added, report.replaced, report.missing) == (0, 2, 0)
    assert [row["date"] for row in library.list()] == ["2024-03-30", "2024-03-31"]

"""Tables with the faults of real exports, and nested JSON."""

import json

import pytest
from helpers import documents

from causegraph.errors import InputError

KILN = "The kiln cracked, since the thermostat stuck."
TANK = "The tank overflowed because the valve jammed."
PIPE = 'The pipe burst because it was only 2" wide.'
ROWS = [("1", KILN), ("2", TANK), ("3", PIPE)]


def rows(path, content, **columns):
    return [(each.id, each.text) for each in documents(path, content, **columns)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"ID|SITE|REMARK\n1|n|{KILN}\n2|s|{TANK}\n3|n|{PIPE}\n"),
        ("a.txt", f"id\tnarrative\n1\t{KILN}\n2\t{TANK}\n3\t{PIPE}\n"),
        ("a.csv", f"id,text\n1,{KILN}\n2,{TANK}\n3,{PIPE}\n"),
        ("a.csv", f"id,text,site\n1,{KILN},north\n2,{TANK},south\n3,{PIPE},north\n"),
        ("a.csv", f'id,text\n1,"{KILN}"\n2,"{TANK}\n3,{PIPE}\n'),
        ("a.csv", f'id,text\n1,"{KILN}\n2,{TANK}\n3,{PIPE}\n'),
        ("a.csv", f'text,id\n"{KILN}",1\n"{TANK},2\n{PIPE},3\n'),
        ("a.txt", f'"id"|"text"\n"1"|"{KILN}"\n"2"|"{TANK}"\n"3"|"{PIPE}"\n'),
        ("a.txt", f'id|site|text\n1|n|"{KILN}\n2|s|{TANK}\n3|n|{PIPE}\n'),
    ],
)
def test_a_faulty_table_reads_as_a_clean_one(tmp_path, name, content):
    assert rows(tmp_path / name, content) == ROWS


def test_a_stray_quote_that_an_inch_mark_closes_swallows_no_row(tmp_path):
    content = f'id,text\n1,"{TANK}\n2,The gap in the pipe was 2"\n3,{TANK}\n'
    assert rows(tmp_path / "a.csv", content) == [
        ("1", TANK),
        ("2", 'The gap in the pipe was 2"'),
        ("3", TANK),
    ]


def test_a_quoted_cell_may_have_lines_that_look_a_little_like_rows(tmp_path):
    story = f"{TANK}\n\n2, or perhaps 3, men saw it.\n\nThen, it stopped."
    assert rows(tmp_path / "a.csv", f'id,text\n1,"{story}"\n') == [("1", story)]


@pytest.mark.parametrize("first", ["Kiln", "17", "2024-03-31"])
def test_a_table_with_no_header_keeps_its_first_row(tmp_path, first):
    found = documents(tmp_path / "a.csv", f'{first},"{KILN}"\n{first},{TANK}\n')
    assert [each.text for each in found] == [KILN, TANK]


def test_a_list_of_sentences_is_a_table_of_one_column(tmp_path):
    found = documents(tmp_path / "a.csv", f"{TANK}\n{PIPE}\n{KILN}\n")
    assert [each.text for each in found] == [TANK, PIPE, KILN]


def test_coded_names_and_questions_are_headers(tmp_path):
    for header in "c1,c2", "Timestamp,Please describe the incident in your own words.":
        found = documents(tmp_path / "a.csv", f"{header}\n20240331,{TANK}\n20240401,{TANK}\n")
        assert [each.date for each in found] == ["2024-03-31", "2024-04-01"]


def test_a_timeline_in_a_text_file_is_no_table(tmp_path):
    assert len(documents(tmp_path / "a.txt", f"Time | Event\n9:00 | {TANK}\n9:05 | {PIPE}\n")) == 1


def test_markup_in_a_cell_is_not_text(tmp_path):
    cell = "<p>The <b>tank</b> at <unknown><br>rose to p<5 &amp; burst.</p><p>It&#39;s empty.</p>"
    assert rows(tmp_path / "a.csv", f"id,text\n1,{cell}\n") == [
        ("1", "The tank at <unknown> rose to p<5 & burst.\n\nIt's empty.")
    ]


def rich(text):
    runs = [{"text": text[:9]}, {"text": "rats", "marks": [{"type": "strike"}]}, {"text": text[9:]}]
    return {"type": "doc", "content": [{"type": "paragraph", "content": runs}]}


@pytest.mark.parametrize(
    "content",
    [
        {id: {"text": text} for id, text in ROWS},
        dict(ROWS),
        {"id": dict(enumerate("123")), "text": dict(enumerate(text for _, text in ROWS))},
        {"by": [{"name": "Al"}], "data": {"all": [{"id": i, "text": t} for i, t in ROWS]}},
        {
            "meta": {"terms": TANK * 9},
            "results": [{"id": i, "notes": [{"code": "B5", "text": t}]} for i, t in ROWS],
        },
        {"open": [{"id": "1", "text": KILN}], "shut": [{"id": i, "text": t} for i, t in ROWS[1:]]},
        [{"id": i, "fields": {"description": rich(t), "status": {"id": 1}}} for i, t in ROWS],
        [{"id": i, "fields": {"body": t, "comments": [{"body": TANK * 5}]}} for i, t in ROWS],
    ],
)
def test_the_records_of_nested_json_are_found(tmp_path, content):
    assert rows(tmp_path / "a.json", json.dumps(content)) == ROWS


def test_a_dotted_path_names_a_column(tmp_path):
    record = {"case": {"key": "K-1", "why": TANK, "fix": PIPE}}
    for name in "a.json", "a.jsonl":
        found = rows(tmp_path / name, json.dumps(record), text=["case.why"], id="case.key")
        assert found == [("K-1", TANK)]
        with pytest.raises(InputError, match=r"one of: .*case\.why"):
            documents(tmp_path / name)

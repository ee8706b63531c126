"""Whatever a file holds, it gives documents or a message, and well-formed input loses nothing."""

import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causegraph.errors import InputError
from causegraph.loader.dates import date_in_opening, iso
from causegraph.loader.delimited import read_rows
from causegraph.loader.formats import SUFFIXES, File
from causegraph.loader.prose import Block, assemble
from causegraph.loader.tables import Columns
from causegraph.loader.text import decode, unwrap

PIECES = [
    *'\n\n\n,,;|\t""-#*>:`~[]{}<&ⓐ\0', "text", "date", "id", "The pump failed.", "pre-\n",
    "  ", "1", "3/4/24", "---\n", "+++\n", "a: ", "```", "!!! ", "[^1]", ".. x::", "<p>", "<td>",
    "<tr>", "</p>", "<pre>", "<li>", "<br>", "<s>", "<h1>", "<sup>", "Subject: ", "Date: ",
]  # fmt: skip
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
words = st.lists(st.sampled_from(["the", "pump", "seal,", '2"', "leak.", "a|b"]), min_size=1)
keys = st.sampled_from(["text", "id", "date", "type", "content", "1", "2", "metadata", "headings"])
values = st.recursive(
    st.sampled_from([None, 1, True, "", "doc", "3/4/24", "The pump failed in the night."]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
)


def check(name, data):
    faults = []
    try:
        found = list(File(name, f"/{name}", Columns(), faults.append).documents(data))
    except InputError as error:
        found, faults = [], [error]
    assert found or faults
    assert all(each.text.strip() for each in found) and all(map(str, faults))


@pytest.mark.parametrize("suffix", [each for each in SUFFIXES if each != ".pdf"])
@given(data=soup.map(str.encode) | st.binary(max_size=30))
def test_any_bytes(suffix, data):
    check(f"a{suffix}", data)


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
@given(value=values)
def test_any_json(suffix, value):
    check(f"a{suffix}", json.dumps(value).encode())


@given(
    cells=st.lists(st.lists(words.map(" ".join), min_size=1).map("\n".join), max_size=5),
    delimiter=st.sampled_from(",;\t|"),
)
def test_a_well_formed_table_is_read_exactly(cells, delimiter):
    rows = [["id", "text"], *([str(number), cell] for number, cell in enumerate(cells))]
    csv.writer(file := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    assert read_rows(file.getvalue(), delimiter) == rows


@given(soup)
def test_unwrapping_changes_only_spaces_and_hyphens(text):
    assert re.sub(r"[\s-]", "", unwrap(text)) == re.sub(r"[\s-]", "", text)


@given(
    st.lists(
        st.builds(
            Block, st.sampled_from(["", "Why:", "a", "It is."]), st.integers(0, 1), st.booleans()
        )
    )
)
def test_each_heading_is_where_it_is_said_to_be(blocks):
    text, headings, _ = assemble(blocks)
    assert [each.of(text) for each in headings] == [b.text for b in blocks if b.level and b.text]


@given(st.text("0123456789/-.: TMarch", max_size=20))
def test_a_date_is_iso_or_absent(value):
    for date in iso(value), date_in_opening(f"On {value} it broke.", None):
        assert date is None or re.fullmatch(r"\d{4}(-\d\d){0,2}", date)


@given(st.integers(4, 20))
def test_one_bad_byte_spoils_nothing_else(at):
    text = "The kiln in the café " + "at 90°C"
    start, end = text[:at], text[at:]
    assert decode(start.encode() + b"\x92" + end.encode()) == f"{start}\u2019{end}"

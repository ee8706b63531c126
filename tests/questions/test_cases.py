"""Cases and summaries by kind, with the shipped kinds model."""

import csv
import io
import json

import pytest
from stories import accident, accidents

from causegraph import Filter, Graph, Mention
from causegraph.errors import InputError

FALLS = {"roof", "ladder", "scaffold", "beam", "unlinked"}


@pytest.fixture
def library(library):
    library.import_graphs(accidents())
    return library


def ids(library, text, **options):
    return {case.id for case in library.cases(text, **options).cases}


def rows(summary):
    return {f.kind or f.name: {each.document for each in f.evidence} for f in summary.factors}


@pytest.mark.parametrize("text", ["falls", "a worker fell", "Why do people fall?", "a person fell"])
def test_the_wording_makes_no_difference_and_an_event_needs_no_link(library, text):
    assert ids(library, text) == FALLS


def test_synonyms_and_alternatives(library):
    assert ids(library, "electrocutions") == ids(library, "electric shock") == {"line", "panel"}
    assert ids(library, "falls or electrocutions") == FALLS | {"line", "panel"}
    assert ids(library, "falls", also="electrocutions") == FALLS | {"line", "panel"}


def test_a_detail_narrows_the_kind(library):
    assert ids(library, "rollovers") == {"forklift", "tractor"}
    assert ids(library, "a forklift overturned") == {"forklift"}
    assert ids(library, "a helicopter overturned") == set()
    assert ids(library, "a fall from a ladder") == {"ladder"}


def test_a_case_has_its_words_and_quote_and_a_mention_is_no_case(library, cli):
    listed = json.loads(cli("cases", "falls", "--format", "json").stdout)
    roof = next(row for row in listed if row["id"] == "roof")
    assert (roof["date"], roof["words"]) == ("2021-03-01", "The roofer fell from the eaves")
    assert roof["words"] in roof["quote"] and 0.5 <= roof["score"] <= 1
    assert "2 more documents only mention the words" in cli("cases", "falls").stdout
    pallet, talk = json.loads(cli("cases", "falls", "--mentions", "--format", "json").stdout)
    assert pallet["words"] == "fell" and "fall protection" in talk["quote"]


def test_cases_take_the_filters_and_a_summary_counts_just_them(library):
    for only in (
        Filter(),
        Filter(since="2022"),
        Filter(where={"site": "north"}),
        Filter(exclude=["roofer"]),
    ):
        found, summary = ids(library, "falls", only=only), library.summary("falls", only=only)
        covered = set().union(*rows(summary).values())
        assert found and summary.matched == len(found) and covered | set(summary.uncovered) == found
    assert ids(library, "falls", only=Filter(exclude=["roofer"])) == FALLS - {"roof"}


def test_rows_are_kinds_that_nest(library, cli):
    summary = library.summary("falls", top=50)
    assert rows(summary)["no-fall-protection"] == {"scaffold", "beam"}
    assert summary.uncovered == ["unlinked"]
    seen = {}
    for factor in summary.factors:
        own = seen[factor.kind] = {each.document for each in factor.evidence}
        assert not factor.parent or own <= seen[factor.parent]
    assert any(factor.level for factor in summary.factors)
    assert cli("why", "falls", "--summary").stdout.splitlines()[-1].startswith("In no row: 1 of 5")


def test_the_library_s_causes_are_upstream_of_the_harm_and_need_no_link(library):
    library.import_graphs(
        [
            accident(
                "ribs",
                "[He tripped on a hose]{cause}, [fell]{step} and [fractured his ribs]{outcome}.",
            ),
            accident("tired", "Contributing to the accident was [the driver's fatigue]{cause}."),
        ]
    )
    found = rows(library.summary(top=100))
    assert found["fatigue"] == {"tired"} and "ribs" in found["trip"]
    assert not found.keys() & {"fall", "fall-level", "fall-height", "fracture", "injury", "shock"}


def test_omissions_and_roots(library):
    missing = library.summary(omissions=True, top=50)
    assert all(factor.omission for factor in missing.factors)
    assert rows(missing)["no-lockout"] == {"panel"}
    names = {
        e.name for f in library.summary("falls", roots=True, top=50).factors for e in f.evidence
    }
    assert "The floor was wet" in names and "the ladder slid out" not in names


def test_a_cross_tab_gives_each_share_its_interval(library, cli):
    harness = next(
        f for f in library.summary("falls", by="year").factors if f.kind == "no-fall-protection"
    )
    assert [(s.group, s.documents, s.cases) for s in harness.by] == [
        ("2021", 0, 2),
        ("2022", 2, 2),
        ("(none)", 0, 1),
    ]
    assert (harness.by[1].low, harness.by[1].high) == (0.342, 1)
    assert library.summary("falls", by="SITE").groups == {"north": 2, "south": 2, "(none)": 1}
    assert "34-100%" in cli("why", "falls", "--by", "year").stdout
    with pytest.raises(InputError, match="site"):
        library.summary("falls", by="depot")
    assert cli("why", "falls", "--by", "year", "--no-summary").exit_code == 2


def test_long_rows_add_up_and_open_in_a_spreadsheet(library, cli):
    library.import_graphs(
        accident("=Zoë", "[She wore no harness]{cause} and [fell off the roof]{outcome}.")
    )
    text = cli("why", "falls", "--long", "--format", "csv").stdout
    assert text.startswith("\ufeff")
    long = list(csv.DictReader(io.StringIO(text[1:])))
    assert len(long) == sum(f.documents for f in library.summary("falls", top=1000).factors)
    assert "'=Zoë" in {row["document"] for row in long}
    assert cli("cases", "electrocutions", "--format", "csv").stdout.startswith("id,")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_codebook_counts_by_the_user_s_categories(library, tmp_path, encoding):
    book = """
        [ours]\r
        name = "Sécurité"
        [a]
        name = "Not tied off"
        parent = "Sécurité"
        [b]
        name = "K7"
        description = "Contact with overhead lines."
        parent = "ours"
        [c]
        name = "K8"
        examples = ["the floor was wet"]
    """
    (path := tmp_path / "book.toml").write_bytes(book.encode(encoding))
    found = rows(library.summary(codebook=path))
    assert (found["a"], found["b"]) == ({"scaffold", "beam"}, {"line"})
    assert found["ours"] >= found["a"] | found["b"] and "ladder" in found["c"]


@pytest.mark.parametrize(
    ("book", "cure"),
    [
        ("", "empty"),
        ("name = 'falls'", "not a codebook"),
        ("[a\nname = 'x'", "not TOML"),
        ("[a]\nname = ''", "no words"),
        ("[a]\nname = 'x'\nparent = 'b'", "no kind"),
        ("[a]\nparent = 'b'\n[b]\nparent = 'a'", "of itself"),
        ("[a]\nname = 'x'\nexample = 'y'", "example"),
    ],
)
def test_a_bad_codebook_is_explained(library, cli, tmp_path, book, cure):
    (path := tmp_path / "book.toml").write_text(book)
    result = cli("why", "--codebook", path)
    assert result.exit_code == 1 and cure in result.stderr and "book.toml" in result.stderr


def test_a_text_with_no_graph_at_all_can_be_a_case(library):
    library.import_graphs(Graph(id="bare", text="On Monday a fire destroyed the boathouse."))
    [case] = library.cases("fires").cases
    assert (case.id, case.node) == ("bare", None) and "fire" in case.words


def test_a_node_is_asked_about_by_any_word_that_the_text_has_for_it(library):
    graph = accident(
        "ward",
        "[Sinks were dirty]{cause}, and [nine patients sickened]{outcome}. The outbreak ended.",
    )
    start = graph.text.index("outbreak")
    graph.nodes[1].mentions.append(Mention(start=start, end=start + len("outbreak")))
    library.import_graphs(graph)
    assert library.why("outbreaks")[0].nodes == ["Sinks were dirty", "nine patients sickened"]

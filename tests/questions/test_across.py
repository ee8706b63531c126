"""Answers that draw on several documents."""

import csv
import io
import json

import pytest
from stories import flood, node_count, story, told

from causegraph import Filter
from causegraph.errors import InputError

CONCEPTS = """MATCH (c:Concept)<-[:REFERS_TO]-(n) WITH c, n.name AS name ORDER BY name
              RETURN c.id AS id, c.name AS name, collect(name) AS names ORDER BY name"""
KINDS = "roof", "no-fall-protection"


def falls():
    chains = [
        "ice on the roof -ENABLES-> Employee #1 slipped -ENABLES-> Employee #1 fell 20 feet",
        "the icy roof -ENABLES-> he slipped -ENABLES-> he fell",
        "ice on a roof -ENABLES-> the worker fell",
        "was not wearing a harness -ENABLES-> fell from the scaffold",
        "he wore no harness -ENABLES-> the employee fell",
        "a worker fell -ENABLES-> a broken leg",
        "soft ground -ENABLES-> the forklift fell",
    ]
    return [
        told(f"d{n}", chain, date=f"202{n}-06", metadata={"Site": "north" if n < 2 else "south"})
        for n, chain in enumerate(chains)
    ]


@pytest.mark.slow
def test_concepts_ignore_order_and_keep_opposites_and_placeholders_apart(library):
    graphs = [
        told("a", "Prices rose -ENABLES-> the pump started", "Employee #1 -ENABLES-> it failed"),
        told("b", "the prices rose -ENABLES-> the pump did not start"),
        told("c", "prices fell -ENABLES-> pumps started", "Employee #1 -ENABLES-> it failed"),
    ]
    empty, results = node_count(library), []
    for order in graphs, graphs[::-1]:
        for graph in order:
            library.import_graphs(graph)
        results.append(library.query(CONCEPTS))
        library.delete("a")
        assert "the prices rose" in [row["name"] for row in library.query(CONCEPTS)]
        library.delete(["b", "c"])
        assert node_count(library) == empty
    assert results[0] == results[1]
    assert [row["names"] for row in results[0]] == [
        ["prices fell"],
        ["Prices rose", "the prices rose"],
        ["pumps started", "the pump started"],
        ["the pump did not start"],
    ]


def test_a_summary_counts_root_causes_and_gives_its_denominator(library):
    library.import_graphs(falls())
    summary = library.summary("Why do workers fall?")
    assert (summary.matched, summary.unanswered, summary.copies) == (6, 1, 0)
    ice, harness = (next(f for f in summary.factors if f.kind == k) for k in KINDS)
    assert (ice.documents, ice.root, ice.omission) == (3, 3, False)
    assert (harness.documents, harness.omission, harness.belief) == (2, True, 0.99)
    assert "ice on the roof enables Employee #1 slipped." in [e.quotes[0] for e in ice.evidence]


def test_exclude_takes_an_event_out_of_the_question(library, cli):
    library.import_graphs(falls())
    assert "fell from the scaffold" in library.summary("falls").events
    result = cli("why", "falls", "--exclude", "scaffolds", "--summary", "--format", "csv")
    assert "scaffold" not in result.output and "5 documents matched, 1 with no" in result.stderr
    counts = {row["kind"]: row["documents"] for row in csv.DictReader(io.StringIO(result.stdout))}
    assert [counts[kind] for kind in KINDS] == ["3", "1"]


def test_a_table_is_a_summary_only_when_many_documents_match(library, cli):
    library.import_graphs([*falls(), flood()])
    assert "Taken as the question" in cli("why", "a worker fell").stdout
    assert "net enables" in cli("why", "a worker fell", "--no-summary").stdout
    assert "net enables" in cli("why", "the town flooded").stdout
    assert "nodes" in json.loads(cli("why", "a worker fell", "--format", "json").stdout)[0]


@pytest.mark.slow
def test_questions_filter_by_date_source_metadata_and_type(library):
    graphs = falls()
    graphs[3].source, graphs[4].nodes[1].type = "Site Diary", "Attack"
    library.import_graphs(graphs)

    def documents(**limits):
        return sorted({c.document for c in library.why("a worker fell", only=Filter(**limits))})

    assert documents(since="2021-06-15", until="2022") == ["d1", "d2"]
    assert documents(where={"site": "North"}) == ["d0", "d1"]
    assert documents(source="diary") == ["d3"]
    assert documents(type="Violence") == ["d4"]
    with pytest.raises(InputError, match="Site"):
        documents(where={"place": "north"})
    with pytest.raises(InputError, match="2019-03"):
        documents(since="01/02/2020")


def test_an_opposite_is_not_taken_as_the_question(library):
    library.import_graphs(
        [told("a", "a drought -ENABLES-> prices rose"), told("b", "a glut -ENABLES-> prices fell")]
    )
    assert [chain.nodes[0] for chain in library.why("prices rose")] == ["a drought"]


def test_stops_sorts_blockers_by_what_came_of_them(library, cli):
    library.import_graphs(flood())
    expected = {
        "opening the sluices": "ended",
        "sandbagging": "failed",
        "a second pump": "proposed",
    }
    assert {c.nodes[0]: c.outcome for c in library.stops("the town flooded")} == expected
    summary = library.summary("the town flooded", "stops")
    assert {
        e.name: factor.outcome for factor in summary.factors for e in factor.evidence
    } == expected
    assert "What was only proposed" in cli("stops", "the town flooded").stdout


def test_a_chain_hops_between_documents_only_if_asked_and_says_so(library, cli):
    library.import_graphs(
        [
            told("a", "a wage freeze -ENABLES-> a strike -ENABLES-> the port closed"),
            told("b", "The port was closed -BLOCKS-> grain exports"),
        ]
    )
    assert not library.chains("a wage freeze", "grain exports")
    [chain] = library.chains("a wage freeze", "grain exports", across=True)
    assert [(link.document, link.hop) for link in chain.links] == [
        ("a", False),
        ("a", False),
        ("b", True),
    ]
    assert "hop to" in cli("chains", "a wage freeze", "grain exports", "--across").stdout


def test_conflicts_are_between_documents(library, cli):
    library.import_graphs(
        [
            told("a", "the tariff -ENABLES-> new jobs", "rain -ENABLES-> floods"),
            told("b", "tariffs -BLOCKS-> new jobs", "rain -ENABLES-> floods"),
            told("c", "a dam -ENABLES-> trade", "a dam -BLOCKS-> trade"),
        ]
    )
    [row] = library.conflicts()
    assert (row["cause"], row["blocks"][0]["quotes"]) == ("tariffs", ["tariffs blocks new jobs."])
    assert "the tariff enables new jobs." in cli("conflicts").stdout


def test_the_cypher_that_is_shown_runs_as_it_stands(library, cli):
    name = 'the "town" \\u0022 flooded \\ `$uids` é'
    library.import_graphs(told(name, f"rain -ENABLES-> {name}", source=name))
    shown = cli("why", name, "--source", name, "--show-cypher", "--format", "json").stderr
    results = [library.query(query) for query in shown.split(";\n") if query.strip()]
    assert all(results) and results[-1][0]["link"]["effect"] == name


def test_an_outage_is_known_by_its_signs_but_only_in_a_service(library):
    library.import_graphs(
        [
            told("a", "a bad deploy to the servers -ENABLES-> the API was unavailable"),
            told("b", "the database cluster's disk filled up -ENABLES-> users saw 503 errors"),
            told("c", "ice on the wings -ENABLES-> the glider crashed"),
        ]
    )
    summary = library.summary("What keeps causing outages?")
    assert {each.document for f in summary.factors for each in f.evidence} == {"a", "b"}


FORM = (
    "The supervisor on duty completes this notice within one working day. It goes to the safety "
    "office with any photographs, sketches and statements. A copy stays on site for five years, "
    "and is shown to any inspector who asks for it. "
) * 2
CAUSES = "wet leaves", "a loose rung", "a gust", "spilt oil", "poor light", "a dizzy spell"


def with_text(id, cause, more, **fields):
    graph = told(id, f"{cause} -ENABLES-> the roofer fell", **fields)
    graph.text += more
    return graph


@pytest.mark.parametrize(
    ("graphs", "copies"),
    [
        ([with_text(cause, cause, FORM) for cause in CAUSES], 0),
        ([with_text(id, "a gust", "") for id in "abc"], 0),
        ([with_text(str(n), cause, FORM) for n, cause in enumerate(CAUSES[:2] * 2)], 0),
        ([with_text(year, "a gust", FORM, date=year) for year in ("2023", "2024")], 0),
        ([with_text(name, "a gust", f"{FORM} His name is {name}.") for name in ("Al", "Bo")], 0),
        ([with_text(id, "a gust", FORM) for id in "abc"], 2),
        ([with_text("a", "a gust", FORM), with_text("b", "a gust", f"{FORM} Reprinted.")], 1),
        ([with_text(f"/{x}/r.txt", "a gust", "", text_file=f"/{x}/r.txt") for x in "ab"], 1),
    ],
)
def test_only_the_same_report_is_a_copy(library, graphs, copies):
    library.import_graphs(graphs)
    summary = library.summary("the roofer fell")
    assert (summary.matched, summary.copies) == (len(graphs) - copies, copies)
    assert len({e.document for f in summary.factors for e in f.evidence}) == summary.matched


def test_an_empty_answer_says_what_the_filter_did(library, cli):
    library.import_graphs(flood())
    assert "none of 1 documents has a date" in cli("why", "rain", "--since", "2020").stderr
    library.import_graphs(falls())
    for options, message in (
        ("--since 2030", "7 have a date, from 2020-06 to 2026-06"),
        ("--source diary", 'none of 8 documents has "diary"'),
        ("--where site=east", "site is east"),
        ("--where site=north", "keep 2 documents"),
        ("--type Attack", "leave none of the"),
    ):
        said = cli("why", "the town flooded", *options.split()).stderr
        assert message in said and "other words" not in said


def test_a_name_with_odd_spacing_is_summarised(library):
    library.import_graphs(story("a", ("the worker ", "ENABLES", "the  fire", 1)))
    assert [f.wordings for f in library.summary("the fire").factors] == [["the worker "]]


def test_a_chain_is_found_among_hundreds_of_closer_cases_of_each_end(library):
    def many(name, link):
        return [told(f"{name}{number}", link) for number in range(330)]

    both = told("zz", "more rain -ENABLES-> the old town flooded")
    stopped = told("zy", "a new dam -BLOCKS-> the old town flooded")
    crowd = many("a", "rain -ENABLES-> mud") + many("b", "a tide -ENABLES-> the town flooded")
    library.import_graphs([*crowd, both, stopped])
    assert [chain.document for chain in library.chains("rain", "the town flooded")] == ["zz"]
    assert [chain.document for chain in library.stops("the town flooded")] == ["zy"]

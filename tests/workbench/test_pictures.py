"""Stories and bow-ties as drawings, as files and as Mermaid."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from stories import flood, long_story, site_stories, story

from causegraph import CausegraphError, Filter, Graph
from causegraph.questions.explaining import explain
from causegraph.records.bow_ties import Witness, periods_of, tally
from causegraph.records.graph_parts import MODALITIES, ROLES
from causegraph.workbench.pictures.picture import Picture
from causegraph.workbench.pictures.stories import boxes_of, sections

HOSTILE = '"]<script>$\\frac$ &amp; \x1b[0m `x` \N{VOLCANO}'


def words_in(file):
    """An SVG file's text, once it is known to be well formed and to hold nothing that runs."""
    elements = list(ElementTree.parse(file).iter())
    assert not [each for each in elements if each.tag.endswith(("script", "foreignObject"))]
    return " ".join(each.text for each in elements if each.tag.endswith("}text"))


def test_a_story_has_its_leading_rows_in_order_and_says_what_it_passes_over():
    drawing = Picture.of_story(long_story()).drawing
    left = {b.key: f.left for b, f in zip(drawing.diagram.boxes, drawing.frames, strict=True)}
    first = next(key for key in left if key.startswith("stage 0"))
    assert left[first] < left["the payroll was late"] < left["a rerun"]
    assert drawing.width <= 1200 and not [key for key in left if key.startswith("remark")]
    lines = {arrow.source: arrow for arrow in drawing.diagram.arrows}
    assert (lines["no alert"].line, lines["a rerun"].sign) == ("tie", -1)
    # Each of the main chain's links is in one arrow, so the cause is joined to the outcome.
    assert sum(len(a.links) for key, a in lines.items() if key.startswith("stage")) == 12


NAMES = st.sampled_from([f"event {n}" for n in range(16)] + ["w" * 300, HOSTILE])
LINKS = st.tuples(
    NAMES,
    st.sampled_from(["ENABLES", "BLOCKS"]),
    NAMES,
    st.just(0.9),
    st.fixed_dictionaries({"modality": st.sampled_from(MODALITIES)}),
)


@given(st.lists(LINKS, max_size=40), st.randoms(use_true_random=False))
def test_any_graph_is_drawn_with_no_box_on_another_and_every_link_in_one_section(links, chance):
    graph = story("any", *links)
    for node in graph.nodes:
        node.role = chance.choice([*ROLES, None])
    drawing = Picture.of_story(graph).drawing
    rest = [each for _, each in sections(graph, boxes_of(graph, explain(graph)))]
    assert len(drawing.frames) <= 12 and drawing.layers <= 7
    drawn = [at for each in rest for arrow in each.diagram.arrows for at in arrow.links]
    assert sorted(drawn) == list(range(len(links)))
    for one, other in (pair for each in (drawing, *rest) for pair in combinations(each.frames, 2)):
        one, other = sorted((one, other), key=lambda frame: frame.top)
        assert abs(one.left - other.left) >= one.width or one.top + one.height <= other.top


def test_hostile_names_stay_text_in_svg_and_in_mermaid(tmp_path):
    picture = Picture.of_story(story("/home/a/h.txt", (HOSTILE, "ENABLES", "end", 0.9)))
    picture.save(tmp_path / "h.svg")
    assert "h.txt" in (words := words_in(tmp_path / "h.svg")) and "/home" not in words
    assert '"]<script>$\\frac$ &amp; [0m' in words
    [line] = [each for each in picture.mermaid().splitlines() if "script" in each]
    assert line.count('"') == 2 and not set(line) & set("<>$`&\x1b")
    with pytest.raises(CausegraphError, match=r"\.svg or \.png"):
        picture.save(tmp_path / "h.gif")
    Picture.of_story(Graph(id="calm")).save(tmp_path / "calm.svg")
    assert "No causal story" in words_in(tmp_path / "calm.svg")


def test_explain_draws_one_story_and_writes_mermaid(library, cli, tmp_path):
    library.import_graphs([flood(), long_story()])
    result = cli("explain", "flood", "--output", tmp_path / "flood.PNG")
    assert "Outcome" in result.stdout and Image.open(tmp_path / "flood.PNG").width > 1000
    lines = cli("explain", "flood", "--format", "mermaid").stdout.splitlines()
    assert lines[:3] == [
        "```mermaid",
        "flowchart LR",
        '  n1{{"Outcome: the town flooded"}}:::outcome',
    ]
    assert sum('--x|"blocks"| n1' in line for line in lines) == 1
    for wrong, cure in [
        (["flood", "long", "-o", tmp_path / "two.svg"], "one document"),
        (["flood", "-o", tmp_path / "flood.pdf"], ".svg or .png"),
        (["flood", "-o", tmp_path / "absent/flood.svg"], "no folder"),
    ]:
        assert (result := cli("explain", *wrong)).exit_code == 2 and cure in result.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["flood.PNG"]


def test_a_bow_tie_counts_as_the_summaries_do(library, cli, tmp_path):
    library.import_graphs(site_stories())
    only = Filter(until="2025")
    picture = library.summary_picture("a worker fell", only=only)
    why, effects = (library.summary("a worker fell", q, only=only) for q in ("why", "effects"))
    assert len(picture.bow_tie.cases) == why.matched == 5
    assert [(b.name, len(b.cases)) for b in picture.bow_tie.bars] == [
        (factor.name, factor.documents) for factor in why.factors
    ]
    counts = {factor.name: factor.documents for factor in (*why.factors, *effects.factors)}
    spokes = {spoke.name: spoke for spoke in picture.bow_tie.spokes}
    assert all(len(spoke.cases) == counts[name] for name, spoke in spokes.items())
    assert spokes["no fall protection"].part == "omission"
    arrows = picture.drawing.diagram.arrows
    by_cases = sorted(zip((len(s.cases) for s in spokes.values()), arrows, strict=True))
    assert by_cases[0][1].width < by_cases[-1][1].width

    cli("why", "a worker fell", "--until", 2025, "--by", "year", "-o", tmp_path / "falls.svg")
    words = words_in(tmp_path / "falls.svg")
    assert all(each in words for each in ("5 cases", "Aftermath", "2021", "2025", "Filter:"))
    cli("effects", "a worker fell", "-o", tmp_path / "effects.svg")
    assert "Effects" in words_in(tmp_path / "effects.svg")
    result = cli("why", "an earthquake", "-o", tmp_path / "none.svg")
    assert "no case to draw" in result.stderr and not (tmp_path / "none.svg").exists()


def test_a_schema_is_drawn_with_its_support_or_else_by_its_links(new_library, cli, tmp_path):
    new_library.import_graphs(site_stories())
    schema = new_library.induce(about="a worker fell", name="falls")
    spokes = new_library.schema_picture("falls").bow_tie.spokes
    assert {spoke.name: len(spoke.cases) for spoke in spokes} == {
        step.label: step.support for step in schema.nodes if step.role != "outcome"
    }
    cli("schemas", "show", "disease-outbreak", "--output", tmp_path / "outbreak.svg")
    assert all(each in words_in(tmp_path / "outbreak.svg") for each in ("Outcome", "Fix", "die"))


@pytest.mark.parametrize(
    ("dates", "names", "counts"),
    [
        (["2020-01-05", "2023", None], ["2020", "2021", "2022", "2023"], [1, 0, 0, 1]),
        (["2023-12-31", "2024-01", "2024-01-09"], ["2023-12", "2024-01"], [1, 2]),
        (["2020-01", "2024-02", None, None, "soon"], [], []),
        (["2024-01-01", "2024-01-31"], [], []),
    ],
)
def test_a_trend_has_even_periods_if_the_dates_allow(dates, names, counts):
    cases = [Witness("d", None, date, "", "") for date in dates]
    assert list(map(str, periods := periods_of(cases))) == names and tally(cases, periods) == counts

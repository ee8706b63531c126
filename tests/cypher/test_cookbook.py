"""The cookbook's queries, as Browser and the command line run them, on unlike libraries."""

import json
import re

import pytest
from helpers import ROOT
from stories import flood, floods, site_stories, story, told

from causegraph import Edge, Graph, Node
from causegraph.cypher import recipes
from causegraph.cypher.recipes import cookbook
from causegraph.errors import InputError

# Planning each of these queries for the first time takes the server about a second.
pytestmark = pytest.mark.slow

# What programs may rely on: each name's parameter, and its columns.
PUBLIC = {
    "causes-by-kind": ("", "kind documents examples"),
    "causes-of-type": ("type", "cause effect type"),
    "common-causes": ("", "cause effects document"),
    "consequences": ("text", "chain"),
    "direct-causes": ("text", "cause effect confidence quotes document"),
    "doubtful-links": ("", "document id cause relation effect confidence quotes"),
    "failed-safeguards": ("", "safeguard against defeated_by quotes"),
    "loops": ("", "loop"),
    "omissions": ("", "omission effect quotes"),
    "one-story": ("text", "link"),
    "overview": ("", "chain"),
    "proposals": ("", "fix against quotes document"),
    "recurring-concepts": ("", "cause documents effects"),
    "root-causes": ("text", "root effect quotes document"),
    "schemas-with-a-remedy": ("text", "schema cosine remedy blocks"),
    "signed-chains": ("text", "chain sign confidence"),
    "similar-stories": ("text", "story other cosine"),
    "story-on-its-schema": ("text", "role"),
    "type-motifs": ("", "first link second next_link third documents"),
    "what-blocks": ("text", "blocker event how modality quotes"),
}


def pasted(library, name, word=""):
    """Straight to the database, as Browser does."""
    recipe = cookbook()[name]
    query = recipe.pasteable(dict.fromkeys(recipe.parameters, word))
    return library.database.query(query, {}, write=False, timeout=60)


def answers(library):
    """The rows of each query that finds something. Each of the others must say why it does not."""
    found = {}
    for name, recipe in cookbook().items():
        rows = pasted(library, name)
        assert list(rows[0]) == recipe.columns, name
        first, *others = rows[0].values()
        if first == f"Nothing found. {recipe.if_none}":
            assert len(rows) == 1 and set(others) == {None}, name
        else:
            found[name] = rows
    return found


def titled(graphs):
    return [graph.model_copy(update={"title": f"Report of {graph.id}"}) for graph in graphs]


def test_a_library_of_floods_that_has_everything_answers_every_query(new_library):
    other = story(
        "levee",
        ("heavy rain", "BLOCKS", "the levee broke", 1),
        *(("heavy rain", "ENABLES", effect, 1) for effect in ("mud", "delays")),
    )
    graphs = titled([flood(), other, *floods()])
    for node in (node for graph in graphs for node in graph.nodes):
        node.type, node.negated = "Damaging", node.id == "heavy rain"
    new_library.import_graphs(graphs)
    new_library.match_all()
    new_library.cluster(2)
    new_library.correct("f1", "accept", "heavy rain:the levee broke")
    found = answers(new_library)
    assert found.keys() == cookbook().keys()
    for name in found.keys() - {"counts", "one-schema", "schema-steps"}:
        shown = {key: value for key, value in found[name][0].items() if key != "story"}
        assert "Report of" in json.dumps(shown), name
    docs = [page.read_text() for page in (ROOT / "docs").glob("*.md")]
    shown = [query for page in docs for query in re.findall(r"```cypher\n(.*?)```", page, re.S)]
    assert shown and all(map(new_library.query, shown))


def test_a_library_of_accidents_gets_answers_about_its_own_stories(new_library):
    new_library.import_graphs(titled(site_stories()))
    new_library.induce_all()
    found = answers(new_library)
    assert {"what-blocks", "loops", "proposals", "clusters"}.isdisjoint(found)
    assert all(" fell " in row["effect"] for row in found["direct-causes"])
    assert "he was not wearing a harness" in {row["root"] for row in found["root-causes"]}
    assert found["short-story"][0]["story"]["title"].startswith("Report of fall")
    assert found["causes-by-kind"][0]["documents"] >= 3
    assert "fell" in found["one-schema"][0]["name"]
    assert found["kind-motifs"][0]["motif"].count("-ENABLES->") == 2
    nearest = pasted(new_library, "similar-stories", "shock-1")[0]
    assert nearest["title"] == "Report of shock-1"
    assert nearest["other_title"].startswith("Report of shock") and nearest["other_outcome"]
    assert "fell" not in pasted(new_library, "one-schema", "electric")[0]["name"]


def test_one_bare_link_is_answered_with_nothing_made_up(new_library, cli):
    nodes = [Node(id=name, kind="event", label=name) for name in ("zig", "zag")]
    link = Edge(source="zig", target="zag", relation="ENABLES")
    new_library.import_graphs(Graph(id="bare", nodes=nodes, edges=[link]))
    found = answers(new_library)
    assert found.keys() - {"causes-by-kind"} == {
        *("short-story", "one-story", "overview", "documents", "counts", "doubtful-links"),
        *("direct-causes", "root-causes", "signed-chains", "consequences"),
    }
    assert found["short-story"][0]["title"] == found["short-story"][0]["story"]["id"] == "bare"
    # A program gets no row, and the reason goes to whoever is watching.
    result = cli("cookbook", "one-schema", "--format", "json")
    assert json.loads(result.stdout) == [] and "causegraph induce" in result.stderr
    assert "No event with a cause" in cli("cookbook", "direct-causes", "-p", "text=zig").stderr
    assert "No event with a cause" in pasted(new_library, "direct-causes", "zig")[0]["cause"]


def test_a_word_is_text_and_is_matched_whole(library, cli):
    names = "Heavy RAIN", "it rained", "rough terrain", "BRAIN DEATH", "the town flooded"
    names += "he slipped", "no guard", "a guard", "a generator", "general alarm", "release 1.10"
    names += "C++ (v2) failed", "Überflutung", 'a "hot" C:\\users disk'
    library.import_graphs(
        story(f"d{number}", ("zig", "ENABLES", name, 1), title=f"On {name}")
        for number, name in enumerate(names)
    )
    wanted = {
        "rain": {"Heavy RAIN", "it rained"},
        " rain  HEAVY ": {"Heavy RAIN"},
        "flood": {"the town flooded"},
        "flooding": {"the town flooded"},
        "slip": {"he slipped"},
        "no guard": {"no guard"},
        "generators": {"a generator"},
        "c++ (v2)": {"C++ (v2) failed"},
        "überflutung": {"Überflutung"},
        '"hot" c:\\users': {'a "hot" C:\\users disk'},
    }
    nothing = "rai", "rai*", ".*", "rain OR flood", "rain~", "a/b (x", "\\", '"', "$text", "\\E["
    for word, events in (wanted | {word: set() for word in nothing}).items():
        assert {r["effect"] for r in pasted(library, "direct-causes", word)} == (events or {None})
        titles = {row["title"] for row in library.cookbook("documents", {"text": word})}
        assert titles == {f"On {name}" for name in events}, word
    assert "release 1.10" in cli("cookbook", "direct-causes", "--param", "text=1.10").stdout
    shown = cli("cookbook", "direct-causes", "--param", "text=slip", "--show-cypher").stdout
    assert library.query(shown)[0]["effect"] == "he slipped"


def test_a_story_is_found_by_its_id_then_its_title_then_an_event_and_is_cut_short(library):
    steps = " -ENABLES-> ".join(f"stage {number}" for number in range(20))
    library.import_graphs(
        [
            told("/frost/a.txt", "ice -ENABLES-> a skid", title="Crash"),
            told("/frost/b.txt", "a skid -ENABLES-> a crash -ENABLES-> a jam", title="Ice"),
            told("ice", "frost -ENABLES-> a burst pipe", title="Leak"),
            told("long", steps, *(f"cause {n} -ENABLES-> stage 9" for n in range(9)), title="Long"),
        ]
    )
    wanted = {"ice": "Leak", "ICE": "Ice", "crash": "Crash", "jam": "Ice", "frost": "Leak"}
    wanted |= {"frost/a.txt": "Crash", "b.txt": "Ice"}
    assert {word: pasted(library, "one-story", word)[0]["title"] for word in wanted} == wanted
    assert len(pasted(library, "one-story", "long")) == 28
    assert len(pasted(library, "short-story", "long")[0]["links"]) == 7


def test_the_recipes_keep_their_public_names_and_are_all_offered_and_documented():
    for name, (parameter, columns) in PUBLIC.items():
        assert " ".join(cookbook()[name].parameters) == parameter
        assert set(columns.split()) <= set(cookbook()[name].columns)
    files = (ROOT / "causegraph/cypher/cookbook").glob("*.cypher")
    assert {path.stem for path in files} == cookbook().keys()
    page = (ROOT / "docs/cookbook.md").read_text()
    for name, recipe in cookbook().items():
        assert f"/{name}.cypher) | {recipe.title} | {recipe.question} |" in page
    with pytest.raises(InputError, match="takes these parameters: text"):
        recipes.recipe_values("one-story", {"word": "rain"})

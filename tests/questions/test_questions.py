import random
from itertools import permutations

import pytest
from stories import flood, story

from causegraph import Document
from causegraph.errors import DatabaseError, InputError


@pytest.fixture
def library(library):
    outage = story("outage", ("the certificate expired", "ENABLES", "checkout failed", 0.9))
    library.import_graphs([flood(), outage])
    return library


def summary(chains):
    return [(chain.nodes, chain.sign, chain.confidence) for chain in chains]


def test_why_gives_whole_chains_with_their_net_sign_surest_first(library):
    chains = library.why("Why did the town flood?")
    assert summary(chains) == [
        (["heavy rain", "the levee broke", "the town flooded"], 1, 0.72),
        (["budget cuts", "dike maintenance", "the levee broke", "the town flooded"], 1, 0.336),
    ]
    assert (chains[0].document, chains[0].title) == ("flood", "Spring flood")
    assert chains[0].quotes == [
        "heavy rain enables the levee broke.",
        "the levee broke enables the town flooded.",
    ]


def test_effects_follow_a_cycle_once(library):
    assert [(chain.nodes[-1], chain.sign) for chain in library.effects("the levee broke")] == [
        ("the harvest", -1),
        ("opening the sluices", 1),
    ]


def test_limits_shorten_and_widen_the_walk(library):
    def causes(**limits):
        return [chain.nodes[0] for chain in library.why("the town flooded", **limits)]

    assert causes(depth=1) == ["the levee broke"]
    assert causes(top=1) == causes(min_confidence=0.65) == ["heavy rain"]
    assert "a second pump" in causes(hypothetical=True)
    with pytest.raises(InputError, match="depth"):
        causes(depth=99)


def test_chains_join_two_events_of_one_document(library):
    [chain] = library.chains("budget cuts", "harvest")
    assert (len(chain.links), chain.sign) == (4, -1)
    assert not library.chains("budget cuts", "harvest", depth=3)
    assert not library.chains("harvest", "budget cuts")
    assert not library.chains("heavy rain", "checkout failed")


def test_stops_tells_what_ended_it_from_what_failed_or_was_proposed(library):
    links = [chain.links[0] for chain in library.stops("the town flooded")]
    assert [(link.cause, link.subrelation, link.modality) for link in links] == [
        ("sandbagging", "WITHOUT_EFFECT", "asserted"),
        ("opening the sluices", "ENDS", "asserted"),
        ("a second pump", None, "hypothetical"),
    ]


def test_why_leaves_out_what_ended_a_cause_but_not_what_ended_a_safeguard(library):
    ends = {"subrelation": "ENDS"}
    graph = story(
        "mine",
        ("a cracked seam", "ENABLES", "the mine filled with gas", 0.9),
        ("grouting", "BLOCKS", "a cracked seam", 0.9, ends),
        ("ventilation", "BLOCKS", "the mine filled with gas", 0.8),
        ("a power cut", "BLOCKS", "ventilation", 0.8, ends),
    )
    library.import_graphs(graph)
    firsts = [(chain.nodes[0], chain.sign) for chain in library.why("the mine filled with gas")]
    assert firsts == [("a cracked seam", 1), ("a power cut", 1)]


@pytest.mark.slow
def test_events_are_found_by_meaning_and_by_words(library):
    assert library.effects("torrential downpour")[0].matched == "heavy rain"
    name = "a burst of errors from shard qx17 during the long nightly export job"
    library.import_graphs(story("s", ("a deploy", "ENABLES", name, 1)))
    assert library.why("qx17")[0].matched == name


@pytest.mark.parametrize(
    "text", ["a violin concerto", "a/b (x AND", '"} DETACH DELETE n //', "the"]
)
def test_nothing_close_gives_nothing(library, text):
    assert library.why(text) == []


def test_a_participant_only_starts_or_ends_a_chain(library):
    links = (
        ("a recall", "ENABLES", "the regulator", 1),
        ("the regulator", "BLOCKS", "the merger", 1),
    )
    library.import_graphs(story("p", *links, participants=["the regulator"]))
    assert [chain.nodes for chain in library.why("the merger")] == [["the regulator", "the merger"]]


@pytest.mark.slow
def test_a_dense_graph_gives_bounded_simple_chains(library):
    chance = random.Random(0)
    names = ["volcano erupted", "airport closed", *(f"q{number}" for number in range(28))]
    links = [(a, "ENABLES", b, chance.uniform(0.3, 1)) for a, b in permutations(names, 2)]
    library.import_graphs(story("dense", *links))
    for chains in library.why(names[0], depth=8), library.chains(*names[:2], depth=8):
        assert len(chains) == 10
        assert all(len(set(chain.nodes)) == len(chain.nodes) <= 9 for chain in chains)


def test_query_is_read_only_unless_asked(library):
    with pytest.raises(DatabaseError, match="`write`"):
        library.query("MATCH (n:Event) DETACH DELETE n")
    [row] = library.query("MATCH (n:Event {name: $name}) RETURN n", {"name": "heavy rain"})
    assert row["n"]["name"] == "heavy rain" and "embedding" not in row["n"]


def test_the_nearest_event_answers_first_though_another_has_a_surer_cause(library, cli):
    doubtful = story("doubtful", ("rust", "ENABLES", "the south pump failed", 0.3))
    sure = story("sure", ("a rat", "ENABLES", "the south pump failed again", 0.99))
    library.import_graphs([doubtful, sure])
    first, second = library.why("the north pump failed")
    assert first.match > second.match and first.confidence < second.confidence
    told = cli("why", "the north pump failed").stderr
    assert f'"{first.matched}", and then 1 nearly as close' in told


def test_another_event_never_stands_in_for_one_that_the_library_has(library, cli):
    south = story("south", ("a rat", "ENABLES", "the south pump failed", 0.9))
    library.import_graphs(south)
    result = cli("why", "the north pump failed")
    assert 'no event "the north pump failed"' in result.stderr and "near event" in result.stdout
    summary = library.summary("the north pump failed")
    assert (summary.matched, summary.near) == (0, ["the south pump failed"])

    library.import_graphs(story("north", ("the north pump failed", "ENABLES", "a delay", 0.9)))
    assert not library.why("the north pump failed")
    assert not library.chains("a rat", "the north pump failed")
    summary = library.summary("the north pump failed")
    assert (summary.matched, summary.factors) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        "The north pump failed. The south pump failed because a rat chewed its cable.",
        "The north pump failed on Monday. On Friday the south pump failed because of a rat.",
        "The north pump failed, and the south pump failed because of a rat.",
    ],
)
def test_an_event_that_is_told_without_its_cause_gets_no_other_s(library, extractor, text):
    library.ingest(Document(id="pumps", text=text), extractor=extractor)
    assert not [c.nodes for c in library.why("the north pump failed") if "rat" in " ".join(c.nodes)]
    [chain] = library.why("the south pump failed")
    assert "rat" in chain.nodes[0] and chain.exact


def test_an_unknown_confidence_stays_unknown(library, cli):
    library.import_graphs(story("u", ("a stale cache", "ENABLES", "checkout failed", None)))
    assert [chain.confidence for chain in library.why("checkout failed")] == [0.9, None]
    beliefs = {f.kind: f.belief for f in library.summary("checkout failed").factors}
    assert (beliefs["certificate"], beliefs["cache"]) == (0.9, None)
    assert len(library.why("checkout failed", min_confidence=0.1)) == 1
    assert len(library.summary("checkout failed", min_confidence=0.1).factors) == 1
    assert "confidence unknown" in cli("why", "checkout failed").stdout


def test_chains_and_summaries_agree_on_what_is_a_cause(library, cli):
    graph = story(
        "mine",
        ("a cracked seam", "ENABLES", "gas built up", 0.6),
        ("grouting", "BLOCKS", "a cracked seam", 0.9),
        ("the fan", "BLOCKS", "gas built up", 0.9),
        ("the fan", "ENABLES", "an overload", 0.9),
        ("an overload", "BLOCKS", "the fan", 0.9),
        ("a strike", "BLOCKS", "coal output", 0.9),
    )
    library.import_graphs(graph)
    causes = {"a cracked seam", "an overload"}
    assert {chain.nodes[0] for chain in library.why("gas built up")} == causes
    assert {e.name for f in library.summary("gas built up").factors for e in f.evidence} == causes
    result = cli("why", "coal output")
    assert "no cause" in result.stderr and result.stdout.startswith("What worked against it")

"""The generator's notation: whatever a model writes is a graph of the text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import story

from causegraph import Edge, Graph, Node
from causegraph.models.drafts.written_links import End, WrittenLink, assemble
from causegraph.models.generator.config import GeneratorConfig
from causegraph.models.generator.network import GeneratorNetwork
from causegraph.models.generator.notation import Writer
from causegraph.models.generator.prompt import prompt
from causegraph.models.text.grounding import ground
from causegraph.training.generator_targets import breadth_first, places_of, steps_of, token_targets

WORDS = st.sampled_from(
    ["rain", "fell", "causes", "stops", "|", "(", "Zoë", "洪水", ".", "3.5", "@"]
)


@pytest.fixture(scope="module", params=["gpt2", "t5"])
def network(request, tiny_writers):
    return GeneratorNetwork(GeneratorConfig(base=tiny_writers[request.param]))


def taught(network, graph):
    passage = network.segment(graph.text)
    [window] = passage.windows()
    places = {node.id: places_of(node, passage, ()) for node in graph.nodes}
    return window, token_targets(
        [], window, steps_of(graph, places, window), network.notation
    ).target


def written(network, window, tokens):
    writer = Writer(window, network.notation)
    for token in tokens:
        assert token in writer.allowed
        writer.write(token)

    def name(node):
        return window.passage.span(*node.places[0][1:]).of(window.passage.text)

    return [(name(s.cause), s.relation, name(s.effect), s.mark) for s in writer.steps]


@given(st.lists(WORDS, min_size=1, max_size=7), st.randoms(use_true_random=False))
def test_any_allowed_tokens_make_a_graph_and_come_to_an_end(network, words, chance):
    [window] = network.segment(" ".join(words)).windows()
    writer = Writer(window, network.notation)
    for _ in range(20_000):
        if not writer.allowed:
            break
        going_on = [token for token in writer.allowed if token != network.notation.end]
        writer.write(chance.choice(going_on or writer.allowed))
    assert not writer.allowed
    pairs = [(step.cause, step.effect) for step in writer.steps]
    assert len(set(pairs)) == len(pairs)
    assert all(cause != effect and cause.places and effect.places for cause, effect in pairs)


def test_a_graph_is_written_and_read_back_and_a_cut_keeps_its_complete_edges(network):
    graph = story(
        "s",
        ("the dam broke", "ENABLES", "a flood", 1),
        ("heavy rain", "ENABLES", "the dam broke", 1),
        ("a new wall", "BLOCKS", "a flood", 1, {"modality": "hypothetical"}),
    )
    window, target = taught(network, graph)
    whole = [
        ("heavy rain", "ENABLES", "the dam broke", "salient"),
        ("the dam broke", "ENABLES", "a flood", "salient"),
        ("a new wall", "BLOCKS", "a flood", "hypothetical"),
    ]
    assert written(network, window, target) == whole
    cuts = [written(network, window, target[:cut]) for cut in range(len(target))]
    assert all(cut == whole[: len(cut)] for cut in cuts)
    assert {len(cut) for cut in cuts} == {0, 1, 2, 3}


def test_edges_are_taught_breadth_first():
    edges = [
        Edge(source=a, target=b, relation="ENABLES") for a, b in ("cd", "bd", "ac", "de", "ab")
    ]
    ordered = breadth_first(edges, {name: at for at, name in enumerate("abcde")})
    assert [edge.source + edge.target for edge in ordered] == ["ab", "ac", "bd", "cd", "de"]


def test_a_named_node_is_taught_where_the_text_supports_it(network):
    names = "mill burns", "workers laid off", "an eclipse"
    graph = Graph(
        id="g",
        text="After the mill burned, forty workers were laid off.",
        nodes=[Node(id=name, kind="event", label=name) for name in names],
        edges=[Edge(source=names[at], target=names[1], relation="ENABLES") for at in (0, 1, 2)],
    )
    assert written(network, *taught(network, graph)) == [
        ("mill burned", "ENABLES", "workers were laid off", "asserted")
    ]


def test_types_stand_before_their_triggers_and_questions_after_the_text(network):
    [window] = network.segment("Rebels attacked.").windows()
    tokens = prompt(network.encode, window, "links", {7: "Attack"}, ["What ended? the truce"])
    assert network.tokenizer.decode(tokens) == (
        "Causes: Rebels Attack:: attacked. What ended? the truce"
    )


def test_mentions_in_far_windows_are_one_node_and_an_unsupported_one_is_dropped(network):
    text = "Frost split the water main. " + "It was a quiet town. " * 90
    passage = network.segment(text + "The water main flooded a cellar.")
    last = passage.windows()[-1]

    def end(name, words):
        return End(ground(name, passage, words))

    near, far = range(6), range(last.start, last.end)
    claims = [
        WrittenLink(end("frost", near), end("water main", near), "ENABLES"),
        WrittenLink(end("water main", far), end("flooded cellar", far), "ENABLES"),
        WrittenLink(end("a meteor", far), end("flooded cellar", far), "ENABLES"),
    ]
    nodes, edges = assemble(passage, claims, "llm").finish(0)
    assert [(node.label, len(node.mentions)) for node in nodes] == [
        ("Frost", 1),
        ("water main", 2),
        ("flooded a cellar", 1),
    ]
    assert [[span.of(passage.text) for span in edge.evidence] for edge in edges] == [
        ["Frost split the water main."],
        ["The water main flooded a cellar."],
    ]

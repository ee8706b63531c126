"""The shipped generator on text that it was not trained on, and the search that drives it."""

import json
import math

import pytest
import torch
from helpers import extract, link

from causegraph import Document, Extractor
from causegraph.errors import InputError, ModelError
from causegraph.models.generator import search
from causegraph.models.generator.config import GeneratorConfig, Settings
from causegraph.models.generator.drafting import drafts, make_jobs
from causegraph.models.generator.network import GeneratorNetwork

KILN = "The kiln cracked because the thermostat stuck."
CRATE = "The hoist cable snapped. The crate fell and crushed his foot."


@pytest.fixture(scope="module")
def shipped(extractor):
    """Makes extractors that share their loaded networks."""
    networks = {
        "ilif": extractor.networks.ilif,
        "generator": Extractor(name="generator").networks.generator,
    }

    def make(name="generator", **settings):
        made = Extractor(name=name, **settings)
        vars(made.networks).update(networks)
        return made

    return make


@pytest.mark.parametrize(
    ("text", "cause", "relation", "effect"),
    [
        (KILN, "stuck", "ENABLES", "cracked"),
        (CRATE, "snapped", "ENABLES", "fell"),
        ("A firebreak stopped the blaze from reaching the mill.", "firebreak", "BLOCKS", "blaze"),
    ],
)
def test_writes_quoted_links_with_their_sign(shipped, text, cause, relation, effect):
    edge = link(extract(shipped(), text), cause, effect)
    assert (edge.relation, edge.extractors) == (relation, ["generator"])
    assert edge.evidence and 0 < edge.confidence <= 1


def test_a_long_document_is_written_to_its_last_sentence(shipped):
    graph = extract(shipped(), "The valley is wide and green. " * 60 + KILN)
    assert [span.of(graph.text) for span in link(graph, "stuck", "cracked").evidence] == [KILN]


@pytest.mark.parametrize("text", ["", "?!", "\U0001f525 " * 50])
def test_text_with_no_words_gives_no_links(shipped, text):
    assert not extract(shipped(), text).edges


@pytest.mark.parametrize(
    "text",
    [
        "The museum has three floors and opens at nine.",
        "The council met on Tuesday. Its next meeting is in June.",
    ],
)
def test_text_that_states_no_cause_gives_no_links(shipped, text):
    assert not extract(shipped(), text).edges


def test_both_lists_the_finders_and_agreement_never_lowers_confidence(shipped):
    fused, *alone = (
        link(extract(shipped(name), KILN), "stuck", "cracked")
        for name in ("both", "ilif", "generator")
    )
    assert fused.extractors == ["ilif", "generator"]
    assert fused.confidence >= max(edge.confidence for edge in alone)


def test_torquestras_style_has_participants(shipped):
    text = "Protesters blocked the road. Police fired tear gas and dispersed the crowd."
    graph = extract(shipped(style="torquestra"), text)
    assert "participant" in {node.kind for node in graph.nodes}


def test_a_condition_with_questions_needs_them(shipped):
    asked = {"temporal_questions": [{"question": "What came first?", "answers": ["stuck"]}]}
    documents = Document(id="a", text=KILN, metadata=asked), Document(id="b", text=KILN)
    errors = []
    [graph] = shipped(condition="temporal+types")(documents, errors.append)
    assert graph.id == "a" and link(graph, "stuck", "cracked")
    assert "b: no answered temporal_questions" in str(errors[0])


def test_settings_that_would_be_ignored_are_refused():
    with pytest.raises(InputError, match="extractor generator"):
        Extractor(condition="types")


def test_an_absent_device_is_explained(cli, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    result = cli("extract", "-", "--extractor", "both", "--device", "cuda", input=KILN)
    assert result.exit_code == 1 and "no cuda device" in result.stderr


@pytest.mark.slow
def test_generation_is_scored_on_torquestras_layout(cli, tmp_path):
    edge = {"head": "thermostat sticks", "rel": "ENABLES", "tail": "kiln cracks"}
    record = {"source": "torque", "torque_id": "k", "text": KILN, "causal_graph": [edge]}
    (tmp_path / "t.json").write_text(json.dumps([record]))
    result = cli("evaluate", "generation", tmp_path / "t.json", "--format", "json")
    [scores] = json.loads(result.stdout)
    assert scores["edge f1"] == 100 and 0.5 < scores["meteor"] < 1


@pytest.fixture(scope="module", params=["gpt2", "t5"])
def untrained(request, tiny_writers):
    """It writes nonsense for as long as it may."""
    return GeneratorNetwork(
        GeneratorConfig(base=tiny_writers[request.param], persistence=50)
    ).eval()


def links(network, texts, seed=None):
    documents = [Document(id="d", text=text) for text in texts]
    found = drafts(network, documents, Settings(seed=seed), [{}] * len(texts))
    return [
        ([node.label for node in each.nodes], [c.edge for c in each.candidates]) for each in found
    ]


@pytest.mark.parametrize(("doubt", "is_empty"), [(0.6, True), (0.4, False)])
def test_persistence_does_not_force_a_first_link(untrained, doubt, is_empty):
    [job] = make_jobs(
        untrained, Document(id="d", text=KILN), untrained.segment(KILN), Settings(), {}
    )
    allowed, end = job.writer.allowed, untrained.notation.end
    other = (1 - doubt) / (len(allowed) - 1)
    job.choose([math.log(doubt if token == end else other) for token in allowed])
    assert (not job.writer.allowed) == is_empty


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(untrained):
    alone = links(untrained, [KILN], seed=1)
    assert alone[0][1]
    assert alone == links(untrained, [CRATE, KILN], seed=1)[1:] != links(untrained, [KILN], seed=2)


def test_batches_shrink_when_memory_runs_out(untrained, monkeypatch):
    texts, write, sizes = [KILN, CRATE] * 3, search._write_batch, []
    expected = links(untrained, texts, seed=1)

    def cramped(network, jobs):
        sizes.append(len(jobs))
        write(network, jobs)
        if len(jobs) > room:
            raise torch.OutOfMemoryError

    monkeypatch.setattr(search, "_write_batch", cramped)
    room = 2
    assert links(untrained, texts, seed=1) == expected
    assert sizes[0] == 6
    room = 0
    with pytest.raises(ModelError, match="too little free memory"):
        links(untrained, texts)

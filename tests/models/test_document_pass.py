import pytest
import torch
from transformers import AutoTokenizer

from causegraph.models.ilif.answers import Reading, Trigger
from causegraph.models.ilif.config import DocumentSettings
from causegraph.models.ilif.document import DocumentNetwork, OutlineBatch
from causegraph.models.ilif.naming import FIRST_WORD, JOINING_WORDS
from causegraph.models.ilif.outline import Outliner
from causegraph.models.text.headings import heading_sentences
from causegraph.models.text.passage import Segmenter
from causegraph.records.graph_parts import ROLES, Span
from causegraph.training.name_targets import name_steps


@pytest.fixture(scope="module")
def segment(tiny_base):
    return Segmenter(AutoTokenizer.from_pretrained(tiny_base))


def reading(segment, events, outcome=0):
    torch.manual_seed(0)
    found = Reading(segment("Pumps failed. " * events))
    for number in range(events):
        word = 3 * number + 1
        roles = [float(number == outcome), *[0.0] * len(ROLES)]
        vectors = {"meaning": torch.randn(8).numpy(), "wording": torch.randn(8).numpy()}
        found.triggers[word] = Trigger(word, 0.9, 0, 0, word - 1, word, roles=roles, **vectors)
    return found


def test_a_long_document_is_read_in_bounded_blocks_that_all_hold_its_outcome(segment):
    blocks = list(Outliner(reading(segment, 1000, outcome=500)).blocks())
    assert set().union(*blocks) == set(range(1000))
    assert all(500 in block and len(block) <= 100 for block in blocks)
    assert len(blocks) < 20


def test_padding_changes_no_verdict_and_rounds_do(segment):
    outliners = [Outliner(reading(segment, events)) for events in (3, 9)]
    short, long = (each.outline(next(each.blocks())) for each in outliners)
    network = DocumentNetwork(8, DocumentSettings(width=16)).eval()
    alone, padded = (network(OutlineBatch.of(each, "cpu")) for each in ([short], [short, long]))
    assert torch.allclose(alone[-1].link[0], padded[-1].link[0, :3, :3], atol=1e-4)
    assert torch.allclose(alone[-1].role[0], padded[-1].role[0, :3], atol=1e-4)
    assert not torch.allclose(alone[0].path, alone[-1].path, atol=1e-4)


def test_headings_are_those_marked_or_else_short_lines(segment):
    passage = segment("Summary\n\nThe site was down.\n\n## Root cause\n\nA disk filled\n\n09:15")
    assert heading_sentences(passage, []) == {0, 2, 3}
    assert heading_sentences(passage, [Span(start=0, end=7)]) == {0}


@pytest.mark.parametrize(
    ("label", "places"),
    [
        ("TLS certificate expired", [1, 2, 6]),
        ("gateway was expired", [5, "was", 6]),
        ("licence expired", None),
    ],
)
def test_a_label_is_found_among_the_words_nearest_to_its_trigger(segment, label, places):
    text = "The TLS certificate on the gateway expired. Another gateway expired too."
    [window] = segment(text).windows()
    steps = [
        1 + JOINING_WORDS.index(at) if isinstance(at, str) else FIRST_WORD + at
        for at in places or []
    ]
    assert name_steps(label, window, 6) == ([*steps, 0] if places else [])

"""One network passing on what it knows to another."""

import pytest
import torch
from stories import GRAPHS

from causegraph import Extractor
from causegraph.errors import ModelError
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.loading import load_network, new_network
from causegraph.models.ilif.reading import Reader
from causegraph.training.distillation import Teacher
from causegraph.training.extractor import train_links
from causegraph.training.inheritance import inherit_heads
from causegraph.training.loop import Schedule

TEXTS = [graph.text for graph in GRAPHS]


def small(base, seed):
    config = IlifConfig.for_documents(base)
    config.width, config.rank, config.dropout, config.document.width = 32, 4, 0.001, 32
    torch.manual_seed(seed)
    return new_network(config)


def links(network):
    """For each text, the names and the sign of the windows' surest link."""
    with Reader(EagerNetwork(network.eval()), windows_only=True) as reader:
        readings = reader.start(TEXTS)()
    pairs = [max(each.pairs, key=lambda pair: pair.link, default=None) for each in readings]
    return [
        pair
        and (each.triggers[pair.cause].name, each.triggers[pair.effect].name, pair.blocks > 0.5)
        for each, pair in zip(readings, pairs, strict=True)
    ]


LABELLED = [(*(node.label for node in g.nodes), g.edges[0].sign < 0) for g in GRAPHS]


@pytest.fixture(scope="module")
def trained(tiny_base, tmp_path_factory):
    folder, network = tmp_path_factory.mktemp("teacher"), small(tiny_base, 0)
    train_links(network, GRAPHS, Schedule(40, 2e-3, 3e-3), folder / "checkpoint.pt")
    save_network(network, folder)
    assert links(network) == LABELLED
    return folder


def test_a_student_learns_links_signs_and_names_with_no_label(trained, tiny_base, tmp_path):
    teacher = Teacher(load_network(trained).for_inference(), "weights", TEXTS)
    student = small(tiny_base, 1)
    assert links(student) != LABELLED
    train_links(student, [], Schedule(40, 2e-3, 3e-3), tmp_path / "checkpoint.pt", teacher=teacher)
    assert links(student) == LABELLED


def test_a_teacher_also_teaches_on_the_labelled_texts(trained, tiny_base, tmp_path):
    teacher = Teacher(load_network(trained).for_inference(), "weights", [])
    alone, taught = small(tiny_base, 1), small(tiny_base, 1)
    train_links(alone, GRAPHS, Schedule(1, 2e-3, 3e-3), tmp_path / "alone.pt")
    train_links(taught, GRAPHS, Schedule(1, 2e-3, 3e-3), tmp_path / "taught.pt", teacher=teacher)
    assert not torch.allclose(next(alone.node.parameters()), next(taught.node.parameters()))


def test_heads_are_inherited_by_an_encoder_whose_dimensions_are_in_another_order(trained):
    parent = load_network(trained)
    heir = small(parent.config.base, 1)
    heir.encoder.load_state_dict(parent.encoder.state_dict())
    heir.norm[0].register_forward_hook(lambda _, __, vectors: vectors.flip(-1) * 2)
    inherit_heads(heir, parent, TEXTS)
    assert links(heir) == LABELLED


def test_a_teacher_that_cuts_text_otherwise_or_reads_windows_alone_is_refused(trained, tiny_base):
    teacher, student = Teacher(load_network(trained), "weights", []), small(tiny_base, 1)
    with pytest.raises(ModelError, match="windows alone"):
        teacher.check(new_network(IlifConfig(base=tiny_base)))
    student.encoder.tokenizer.add_tokens(["kilnside"])
    with pytest.raises(ModelError, match="other tokens"):
        teacher.check(student)


def test_train_takes_unlabelled_documents_and_a_teacher(trained, cli, tmp_path):
    graphs, notes = tmp_path / "graphs.jsonl", tmp_path / "notes.txt"
    graphs.write_text("\n".join(graph.to_json() for graph in GRAPHS))
    notes.write_text("The long drought caused a price rise.")
    common = "train", graphs, "--model", trained, "--teacher", trained, "--epochs", 1
    assert "--unlabelled" in cli(*common, "--output", tmp_path / "taught").stderr
    assert cli(*common, "--output", tmp_path / "taught", "--unlabelled", notes).exit_code == 0
    assert Extractor(tmp_path / "taught").provenance != Extractor(trained).provenance
    notes.write_text("The hard frost caused a crop loss.")
    resumed = cli(*common, "--output", tmp_path / "taught", "--unlabelled", notes)
    assert "other data or settings" in resumed.stderr

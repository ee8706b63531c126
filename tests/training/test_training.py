import hashlib
import json

import pytest
import torch
from stories import GRAPHS, story

from causegraph import Extractor, Graph
from causegraph.errors import InputError, ModelError
from causegraph.loader.corpora.article import Article
from causegraph.models import folder
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.loading import new_network
from causegraph.models.ilif.reading import read
from causegraph.training import recipe
from causegraph.training.calibration import calibrate, score
from causegraph.training.event_types import train_types
from causegraph.training.extractor import train_links
from causegraph.training.labels import read_labels
from causegraph.training.loop import Schedule


def network(base):
    torch.manual_seed(0)
    return new_network(IlifConfig(base=base, width=32, rank=4, dropout=0.05))


def test_a_model_that_reads_windows_alone_learns_links_and_finds_them(tiny_base, tmp_path):
    model = network(tiny_base)
    train_links(model, GRAPHS, Schedule(50, 2e-3, 3e-3), tmp_path / "checkpoint.pt")
    save_network(model, tmp_path)
    for reference, graph in zip(GRAPHS, Extractor(tmp_path)(GRAPHS), strict=True):
        assert [node.label for node in graph.nodes] == [node.label for node in reference.nodes]
        assert [(e.source, e.relation) for e in graph.edges] == [
            ("n1", reference.edges[0].relation)
        ]


def report(id, text, outcome, cause, name, patient):
    """The cause is told in the last sentence, far from the outcome."""

    def node(id, phrase, **fields):
        start = text.index(phrase)
        end = start + len(phrase)
        trigger = {"start": start + phrase.rindex(" ") + 1, "end": end}
        mention = trigger | {"phrase": {"start": start, "end": end}}
        return {"id": id, "kind": "event", "label": phrase, "mentions": [mention], **fields}

    nodes = [
        node("n1", outcome, role="outcome", patient=patient),
        node("n2", cause, role="cause", stated=True) | {"label": name},
    ]
    edges = [{"source": "n2", "target": "n1", "relation": "ENABLES"}]
    return Graph(id=id, text=text, nodes=nodes, edges=edges)


def test_a_document_model_learns_names_roles_patients_and_far_links(tiny_base, tmp_path):
    # These sentences are so long that training and reading cut the text into the same windows.
    filler = f"We met{' at noon and' * 11} left. " * 3
    reports = [
        report(
            "a",
            f"The kiln cracked. {filler}The thermostat on the wall stuck.",
            *("kiln cracked", "wall stuck", "thermostat stuck", "kiln"),
        ),
        report(
            "b",
            f"The tank overflowed. {filler}The valve in the yard jammed.",
            *("tank overflowed", "yard jammed", "valve jammed", "tank"),
        ),
    ]
    config = IlifConfig.for_documents(tiny_base)
    config.width, config.rank, config.dropout, config.window = 32, 4, 0.0, 96
    config.document.width = 32
    recipe.train(reports * 8, tmp_path, config, epochs=20)
    for reference, graph in zip(reports, Extractor(tmp_path)(reports), strict=True):
        fields = {"label", "role", "stated", "patient"}
        assert [node.model_dump(include=fields) for node in graph.nodes] == [
            node.model_dump(include=fields) for node in reference.nodes
        ]
        [edge] = graph.edges
        assert (edge.source, edge.target, len(edge.evidence)) == ("n2", "n1", 2)


def test_a_resumed_run_ends_as_an_unbroken_one(tiny_base, tmp_path):
    def run(name, report=str, epochs=3):
        model = network(tiny_base)
        train_links(model, GRAPHS, Schedule(epochs, 1e-3, 1e-3), tmp_path / name, report)
        return model.state_dict()

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("broken", interrupt)
    epochs = []
    resumed, unbroken = run("broken", lambda: epochs.append(1)), run("unbroken")
    assert len(epochs) == 2
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)
    with pytest.raises(ModelError, match="other data or settings"):
        run("broken", epochs=4)


def test_the_type_head_learns_and_leaves_other_words_untyped(tiny_base):
    article = Article.of("a", "", [["They", "attacked", "and", "fled"]])
    article.mentions, article.types = [[1], [3]], {0: "Attack", 1: "Escaping"}
    model = network(tiny_base)
    train_types(model, [article] * 40, seed=0, epochs=30)
    assert read(EagerNetwork(model), [article.text])[0].types == {1: "Attack", 3: "Escaping"}


def test_calibration_lowers_the_confidence_of_links_that_are_often_wrong(extractor):
    truth = story("s", ("hard frost", "ENABLES", "crop loss", 1))
    graphs = [truth, truth.model_copy(update={"edges": []})] * 60
    readings = read(extractor.networks.ilif, [truth.text]) * 120
    config = extractor.networks.ilif.config.model_copy(deep=True)
    assert score(config, readings, graphs)["calibration error"] > 0.2
    calibrate(config, readings, graphs)
    config.threshold = 0.3
    assert score(config, readings, graphs)["calibration error"] < 0.05


@pytest.mark.slow
def test_train_fine_tunes_the_shipped_model_on_a_graph_file(cli, tmp_path):
    path, output = tmp_path / "graphs.jsonl", tmp_path / "model"
    path.write_text("\n".join(graph.to_json() for graph in GRAPHS))
    assert cli("train", path, "--output", output, "--epochs", 1).exit_code == 0
    graph = json.loads(cli("extract", path, "--model", output).stdout.splitlines()[0])
    assert graph["edges"]
    assert (
        graph["provenance"]["weights"] == folder.checksum(output) != folder.checksum(folder.SHIPPED)
    )


def test_graphs_that_cannot_teach_are_refused(tmp_path):
    unplaced = GRAPHS[0].model_copy(deep=True)
    unplaced.nodes[0].mentions = []
    with pytest.raises(InputError, match="has no mentions"):
        recipe.train([unplaced], tmp_path)
    with pytest.raises(InputError, match="no link"):
        recipe.train([], tmp_path)


def test_offset_labels_are_joined_only_to_the_text_that_was_labelled(tmp_path):
    for name in ("because/MASC", "held-out"):
        (tmp_path / name).mkdir(parents=True)
    mention = {"start": 5, "end": 9, "phrase": {"start": 0, "end": 9}}
    label = {"id": "p", "source": "because", "document": "d", "start": 4, "end": 14, "edges": []}
    label["nodes"] = [{"id": "n1", "kind": "event", "mentions": [mention]}]
    label["sha256"] = hashlib.sha256(b"Rain fell.").hexdigest()
    (tmp_path / "held-out/a.jsonl").write_text(json.dumps(label))
    (tmp_path / "because/MASC/d.txt").write_text("Oh.\n\nRain  fell.")
    [graph] = read_labels(tmp_path, tmp_path, held_out=True)
    assert (graph.text, graph.nodes[0].label) == ("Rain fell.", "Rain fell")
    (tmp_path / "because/MASC/d.txt").write_text("Oh. Snow fell.")
    with pytest.raises(InputError, match="not the text that was labelled"):
        list(read_labels(tmp_path, tmp_path, held_out=True))


def test_labels_of_a_markdown_file_move_into_the_text_that_the_loader_makes(tmp_path):
    raw = "# Notes\n\n```\nit crashed\n```\n\nThe **disk** on [db1](http://x.test) filled up.\n"
    for name in ("documents/postmortems-2", "reports", "real-prose"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "real-prose/train.jsonl").touch()
    (tmp_path / "documents/postmortems-2/a.md").write_text(raw)

    def place(word):
        return {"start": raw.index(word), "end": raw.index(word) + len(word)}

    nodes = [
        {"id": word, "kind": "event", "mentions": [place(word) | {"phrase": place(word)}]}
        for word in ("filled", "crashed")
    ]
    nodes[0]["name"] = [list(place("disk").values()), "was", list(place("filled").values())]
    label = {"id": "a", "source": "markdown", "document": "a.md", "start": 0, "end": len(raw)}
    label |= {"nodes": nodes, "sha256": hashlib.sha256(raw.encode()).hexdigest()}
    label["edges"] = [{"source": "filled", "target": "crashed", "relation": "ENABLES"}]
    (tmp_path / "reports/a.jsonl").write_text(json.dumps(label))
    [graph] = read_labels(tmp_path, tmp_path)
    [node] = graph.nodes
    assert (node.label, node.mentions[0].of(graph.text)) == ("disk was filled", "filled")
    assert "http" not in graph.text and graph.headings and not graph.edges

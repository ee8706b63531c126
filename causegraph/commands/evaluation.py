"""Commands that measure the extractor, and iLIF on its paper's benchmarks."""

from pathlib import Path
from typing import Any

import click

from causegraph.commands.coded_evaluation import CODED_EVALUATIONS
from causegraph.commands.options import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    NEW_FOLDER,
    extractor_options,
    paths_argument,
    seed_option,
    together,
)
from causegraph.commands.printing.output import format_option, print_rows
from causegraph.commands.retrieval import EVALUATIONS
from causegraph.loader.files import read_graphs
from causegraph.models.extractor import Extractor
from causegraph.models.generator.prompt import answered_questions, questions_key
from causegraph.records.graph import Document

_benchmark_options = together(
    click.option("--output", type=NEW_FOLDER, required=True, help="For checkpoints and results."),
    click.option(
        "--preset",
        type=click.Choice(["laptop", "large", "paper-eventstoryline", "paper-maven-ere"]),
        default="laptop",
        show_default=True,
        help="The paper's presets follow its appendix B and want a GPU.",
    ),
    click.option(
        "--variant",
        type=click.Choice(
            ["full", "existence", "plain", "no-direction", "no-edge-types", "no-iteration"]
        ),
        default="full",
        show_default=True,
        help="The whole model, a baseline or an ablation.",
    ),
    click.option("--epochs", type=click.IntRange(1), help="[default: the preset's]"),
    seed_option,
    format_option,
)


@click.group(commands=[*EVALUATIONS, *CODED_EVALUATIONS])
def evaluate() -> None:
    """Measure extraction, kinds, similarity, clustering and matching, or run a benchmark."""


@evaluate.command()
@paths_argument
@extractor_options
@click.option("--rounds", type=click.IntRange(0), help="iLIF's most rounds. [default: the model's]")
@format_option
def links(paths: list[str], rounds: int | None, format: str, **settings: Any) -> None:
    """Score the extractor, from raw text, against graph files.

    \b
      causegraph evaluate links checked.jsonl --model my-model
    """
    from causegraph.training.metrics import score_links

    references, extractor = list(read_graphs(paths)), Extractor(**settings)
    if rounds is not None:
        config = extractor.networks.ilif.config
        (config.document or config.ilif).rounds = rounds
    print_rows([score_links(zip(references, extractor.extract(references), strict=True))], format)


@evaluate.command()
@paths_argument
@extractor_options
@format_option
def generation(paths: list[str], format: str, **settings: Any) -> None:
    """Score an extractor by edge F1 and METEOR against Torquestra, or other named graphs.

    Under a condition with questions, only the graphs that have them count.

    \b
      causegraph evaluate generation torquestra-test.json --extractor generator --condition types
    """
    from causegraph.evaluation.named_graphs import score_named

    condition = settings["condition"]
    references = [
        graph
        for graph in read_graphs(paths)
        if not questions_key(condition) or answered_questions(graph, condition)
    ]
    graphs = Extractor(**settings).extract(references)
    print_rows([score_named(zip(references, graphs, strict=True))], format)


@evaluate.command()
@click.argument("corpus", metavar="NAME", type=click.Choice(["maven-ere", "meci", "maven-types"]))
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@extractor_options
@format_option
def corpus(corpus: str, path: Path, format: str, **settings: Any) -> None:
    """Score the extractor, from raw text, against a corpus that people labelled.

    \b
      causegraph evaluate corpus meci meci/dev
    """
    from causegraph.evaluation.corpora import score_corpus_links, score_types
    from causegraph.loader.corpora.maven import read_maven
    from causegraph.loader.corpora.meci import read_meci

    articles = read_meci(path) if corpus == "meci" else read_maven(path)
    graphs = Extractor(**settings).extract(Document(id=a.id, text=a.text) for a in articles)
    score = score_types if corpus == "maven-types" else score_corpus_links
    print_rows([score(zip(articles, graphs, strict=True))], format)


@evaluate.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option(
    "--split",
    type=click.Choice(["shuffled", "topics"]),
    default="shuffled",
    show_default=True,
    help="Folds of shuffled documents, as in the paper, or of whole topics.",
)
@click.option(
    "--fold", "folds", type=click.IntRange(1, 5), multiple=True, help="[default: all five]"
)
@_benchmark_options
def eventstoryline(
    folder: Path,
    split: str,
    folds: list[int],
    output: Path,
    preset: str,
    variant: str,
    epochs: int | None,
    seed: int,
    format: str,
) -> None:
    """Train and test iLIF on EventStoryLine, with the events given.

    Finished folds are read back from the output folder, and an interrupted one resumes.

    \b
      causegraph evaluate eventstoryline EventStoryLine/ --output runs --fold 1
    """
    from causegraph.evaluation import ilif_benchmark as benchmark

    settings = benchmark.make_preset(preset, variant, epochs)
    splits = benchmark.eventstoryline_folds(folder, by_topic=split == "topics")
    wanted = {
        f"eventstoryline-{split}-{variant}-{number}": each
        for number, each in enumerate(splits, 1)
        if number in folds or not folds
    }
    counts = benchmark.run(wanted, settings, seed, output)
    print_rows(benchmark.table(counts, settings), format)


@evaluate.command("maven-ere")
@click.argument("train", type=EXISTING_FILE)
@click.argument("test", type=EXISTING_FILE)
@_benchmark_options
def maven_ere(
    train: Path,
    test: Path,
    output: Path,
    preset: str,
    variant: str,
    epochs: int | None,
    seed: int,
    format: str,
) -> None:
    """Train and test iLIF on MAVEN-ERE's official files, with the events given.

    \b
      causegraph evaluate maven-ere train.jsonl valid.jsonl --output runs --preset paper-maven-ere
    """
    from causegraph.evaluation import ilif_benchmark as benchmark

    settings = benchmark.make_preset(preset, variant, epochs)
    splits = {f"maven-ere-{variant}": benchmark.maven_split(train, test)}
    counts = benchmark.run(splits, settings, seed, output)
    print_rows(benchmark.table(counts, settings), format)


COMMANDS = [evaluate]

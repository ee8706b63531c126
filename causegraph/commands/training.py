"""Commands that train the extractor and gather its data."""

from pathlib import Path
from typing import Any

import click

from causegraph.commands.options import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    NEW_FOLDER,
    device_option,
    paths_argument,
    seed_option,
)
from causegraph.commands.printing.output import format_option, notice, print_graph_file, print_rows
from causegraph.loader.corpora import download
from causegraph.loader.files import read_documents, read_graphs
from causegraph.models import folder
from causegraph.models.generator.config import CONDITIONS, Condition, GeneratorConfig


@click.command()
@paths_argument
@click.option("--output", type=NEW_FOLDER, required=True, help="For the model and its checkpoint.")
@click.option(
    "--extractor",
    type=click.Choice(["ilif", "generator"]),
    help="Which to train. [default: the kind that --model or --base is, else ilif]",
)
@click.option(
    "--model", metavar="NAME|FOLDER", help="Start from base, large or a folder. [default: base]"
)
@click.option("--base", help="Start afresh from this model: a Hugging Face name, or a folder.")
@click.option(
    "--types", type=EXISTING_FILE, help="iLIF: fit event types on this file, in MAVEN-ERE's layout."
)
@click.option(
    "--unlabelled",
    metavar="PATH",
    multiple=True,
    help="iLIF: learn the teacher's answers on these documents too; may be repeated.",
)
@click.option("--teacher", metavar="NAME|FOLDER", help="For --unlabelled. [default: large]")
@click.option("--rank", type=click.IntRange(1), help="Generator: the rank of LoRA. [default: 16]")
@click.option("--full", is_flag=True, help="Generator: train every weight, with no LoRA.")
@click.option(
    "--condition",
    "conditions",
    type=click.Choice(CONDITIONS),
    multiple=True,
    help="Generator: teach this condition; may be repeated. [default: text]",
)
@click.option(
    "--epochs", type=click.IntRange(1), default=5, show_default=True, help="Passes over the graphs."
)
@device_option
@seed_option
@format_option
def train(
    paths: list[str],
    output: Path,
    extractor: str | None,
    model: str | None,
    base: str | None,
    types: Path | None,
    unlabelled: list[str],
    teacher: str | None,
    rank: int | None,
    full: bool,
    conditions: list[Condition],
    format: str,
    **run: Any,
) -> None:
    """Fine-tune iLIF or the generator on graph files. Repeat the command to resume it.

    \b
      causegraph train corrected.jsonl --output my-model
      causegraph train corrected.jsonl --unlabelled reports/ --output my-model
      causegraph train corrected.jsonl --base gpt2-xl --full --output my-generator
      causegraph ingest reports/ --model my-model
    """
    if model and base:
        raise click.UsageError("Give --model to fine-tune or --base to start afresh, not both.")
    if (rank or full) and not (base and bool(rank) != full):
        raise click.UsageError("Give --rank or --full, not both, and name a model with --base.")
    if teacher and not unlabelled:
        raise click.UsageError("A --teacher needs documents to read. Give them with --unlabelled.")
    kind, trained = next(iter(folder.by_kind([model]).items())) if model else (None, None)
    if kind and extractor not in (None, kind):
        raise click.UsageError(f"{model} is not a model of that kind; use --extractor {kind}.")
    graphs = list(read_graphs(paths))

    from causegraph.loader.corpora.maven import read_maven
    from causegraph.models.backend.pretrained import writes_text
    from causegraph.models.ilif.config import IlifConfig
    from causegraph.training import generator_recipe, recipe

    kind = extractor or kind or ("generator" if base and writes_text(base) else "ilif")
    if (types or unlabelled) if kind == "generator" else (rank or full or conditions):
        raise click.UsageError(
            "--types and --unlabelled are for --extractor ilif; "
            "--rank, --full and --condition are for generator."
        )
    rows: list[dict[str, Any]]
    if kind == "generator":
        fresh = GeneratorConfig(base=base, rank=0 if full else rank or 16) if base else None
        start = fresh or trained or folder.SHIPPED_GENERATOR
        each = generator_recipe.train(graphs, output, start, conditions or ["text"], **run)
        rows = [{"extractor": name, **scores} for name, scores in each.items()]
    else:
        first = IlifConfig.for_documents(base) if base else trained or folder.SHIPPED
        if unlabelled:
            run["teacher"] = recipe.load_teacher(
                folder.named(teacher or "large"), read_documents(unlabelled), run["device"]
            )
        scores = recipe.train(graphs, output, first, read_maven(types) if types else [], **run)
        rows = [scores] if scores else []
    notice(f"Saved the model. Use it with --model {output}")
    print_rows(rows, format)


@click.command("train-gat")
@paths_argument
@click.option("--output", type=NEW_FOLDER, required=True, help="For the model and its checkpoint.")
@click.option(
    "--epochs",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Passes over the graphs.",
)
@seed_option
def train_gat(paths: list[str], output: Path, epochs: int, seed: int) -> None:
    """Train the network that embeds whole graphs, on graph files. It needs no labels.

    \b
      causegraph train-gat library.jsonl --output my-gat
    """
    from causegraph.training import gat

    gat.train_gat(list(read_graphs(paths)), output, epochs, seed)
    notice(f"Saved the model. Set CAUSEGRAPH_GRAPH_MODEL={output} and run `causegraph reembed`.")


@click.command("train-kinds")
@paths_argument
@click.option("--labels", type=EXISTING_FOLDER, required=True, help="A folder like labels/kinds.")
@click.option("--catalogue", type=EXISTING_FILE, help="The kinds. [default: the shipped ones]")
@click.option(
    "--without", metavar="KIND", multiple=True, help="Leave it, and those under it, untaught."
)
@click.option("--output", type=NEW_FOLDER, required=True, help="For the model and its checkpoint.")
@click.option(
    "--epochs", type=click.IntRange(1), default=4, show_default=True, help="Passes over the labels."
)
@device_option
@seed_option
@format_option
def train_kinds(
    paths: list[str],
    labels: Path,
    catalogue: Path | None,
    without: list[str],
    output: Path,
    format: str,
    **run: Any,
) -> None:
    """Train the model that gives events their kinds. PATH has the graphs that were labelled.

    \b
      causegraph train-kinds train.jsonl --labels labels/kinds --output my-kinds
    """
    from causegraph.training.kinds import train_on_labels

    scores = train_on_labels(read_graphs(paths), labels, catalogue, without, output, **run)
    notice(f"Saved the model. Use it with CAUSEGRAPH_KIND_MODEL={output}")
    print_rows([scores], format)


@click.group()
def datasets() -> None:
    """Download corpora, and prepare training data."""


@datasets.command()
@click.argument("folder", type=NEW_FOLDER, default="datasets")
@click.option("--mirror", default=download.UPSTREAM, help="The URL of a copy of the repository.")
def fetch(folder: Path, mirror: str) -> None:
    """Download Torquestra and RESIN-11 (GPL-3.0) into FOLDER, ready for `import`.

    \b
      causegraph datasets fetch corpora && causegraph import corpora
    """
    for path in download.fetch(folder, mirror):
        notice(f"Have {path}")


@datasets.command("labels")
@click.argument("labels", type=EXISTING_FOLDER)
@click.option("--data", type=EXISTING_FOLDER, required=True, help="The public texts' folder.")
@click.option("--held-out", is_flag=True, help="Write the kinds of report kept out of training.")
def join_labels(labels: Path, data: Path, held_out: bool) -> None:
    """Join the project's labels to their texts, and write them as a graph file.

    \b
      causegraph datasets labels labels/ --data DATA > train.jsonl
    """
    from causegraph.training.labels import read_labels

    print_graph_file(read_labels(labels, data, held_out))


COMMANDS = [train, train_gat, train_kinds, datasets]

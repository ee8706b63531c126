"""Commands that train the extractor and gather its data."""

from pathlib import Path

import click

from causegraph.commands.documents import print_graph_file
from causegraph.commands.options import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    NEW_FOLDER,
    model_option,
    paths_argument,
    seed_option,
)
from causegraph.commands.output import format_option, notice, print_rows
from causegraph.loader.files import read_graphs
from causegraph.models import folder


@click.command()
@paths_argument
@click.option("--output", type=NEW_FOLDER, required=True, help="For the model and its checkpoint.")
@model_option
@click.option(
    "--base", help="Train from scratch on this encoder: a Hugging Face name, or a folder."
)
@click.option(
    "--types", type=EXISTING_FILE, help="Fit event types on this file, in MAVEN-ERE's layout."
)
@click.option(
    "--epochs", type=click.IntRange(1), default=5, show_default=True, help="Passes over the graphs."
)
@seed_option
@format_option
def train(
    paths: list[str],
    output: Path,
    model: Path | None,
    base: str | None,
    types: Path | None,
    epochs: int,
    seed: int,
    format: str,
) -> None:
    """Fine-tune the extractor on graph files. Repeat the command to resume it.

    \b
      causegraph train corrected.jsonl --output my-model
      causegraph ingest reports/ --model my-model
    """
    if model and base:
        raise click.UsageError("Give --model to fine-tune or --base to start afresh, not both.")
    graphs = list(read_graphs(paths))

    from causegraph.loader.corpora.maven import read_maven
    from causegraph.models.network import Config
    from causegraph.training import recipe

    start = Config(base=base) if base else model or folder.SHIPPED
    scores = recipe.train(graphs, output, start, read_maven(types) if types else [], epochs, seed)
    notice(f"Saved the model. Use it with --model {output}")
    print_rows([scores] if scores else [], format)


@click.group()
def datasets() -> None:
    """Prepare training data."""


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


COMMANDS = [train, datasets]

"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from causegraph.models.extractor import DEVICES, EXTRACTORS
from causegraph.models.generator.config import CONDITIONS, STYLES
from causegraph.shape import METHODS

Decorator = Callable[[Any], Any]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda done, each: each(done), reversed(decorators), command)


def top_option(default: int) -> Decorator:
    return click.option(
        "--top",
        type=click.IntRange(1),
        default=default,
        show_default=True,
        help="The most answers.",
    )


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)
seed_option = click.option("--seed", default=0, show_default=True, help="Makes a run repeatable.")
method_option = click.option(
    "--by",
    type=click.Choice(METHODS),
    default="story",
    show_default=True,
    help="story blends text and graph; structure ignores the text. The rest are baselines.",
)
level_option = click.option(
    "--level",
    type=click.IntRange(1),
    help="Take event types at this level of their hierarchy; 1 is the top. [default: the finest]",
)
device_option = click.option(
    "--device", type=click.Choice(DEVICES), default="auto", help="auto is CUDA if there is one."
)
extractor_options = together(
    click.option(
        "--extractor",
        "name",
        type=click.Choice(EXTRACTORS),
        default="auto",
        help="What finds the links. auto is iLIF, or whatever --model holds.",
    ),
    click.option(
        "--model",
        type=EXISTING_FOLDER,
        multiple=True,
        help="A folder that `train` wrote; one for iLIF, one for the generator. [default: shipped]",
    ),
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        help="Leave out links with less confidence. [default: the model's own]",
    ),
    click.option("--acyclic", is_flag=True, help="Break each cycle at its weakest link."),
    device_option,
    click.option(
        "--condition",
        type=click.Choice(CONDITIONS),
        default="text",
        show_default=True,
        help="What the generator reads beside the text.",
    ),
    click.option(
        "--style",
        type=click.Choice(STYLES),
        default="links",
        show_default=True,
        help="The generator writes stated causes, or Torquestra's looser graphs.",
    ),
    click.option("--sample", is_flag=True, help="Generate by nucleus sampling, from --seed."),
    seed_option,
    click.option(
        "--endpoint",
        envvar="CAUSEGRAPH_LLM_ENDPOINT",
        show_envvar=True,
        help="For llm: an OpenAI-compatible URL. A key is read from CAUSEGRAPH_LLM_KEY.",
    ),
    click.option(
        "--llm-model", envvar="CAUSEGRAPH_LLM_MODEL", show_envvar=True, help="For llm: its name."
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 256),
        default=4,
        show_default=True,
        help="For llm: the most requests at once.",
    ),
)

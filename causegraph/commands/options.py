"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda done, each: each(done), reversed(decorators), command)


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)
model_option = click.option(
    "--model",
    type=EXISTING_FOLDER,
    help="A folder that `train` wrote. [default: the shipped model]",
)
extractor_options = together(
    model_option,
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        help="Leave out links with less confidence. [default: the model's own]",
    ),
    click.option("--acyclic", is_flag=True, help="Break each cycle at its weakest link."),
)
seed_option = click.option("--seed", default=0, show_default=True, help="Makes a run repeatable.")

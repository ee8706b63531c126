"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

from causegraph.commands.printing.output import inert
from causegraph.cypher.pasting import behind
from causegraph.library import Library
from causegraph.loader.tables import Columns
from causegraph.models.extractor import DEVICES, EXTRACTORS, PRECISIONS
from causegraph.models.generator.config import CONDITIONS, STYLES
from causegraph.records.filter import Filter
from causegraph.records.signed_graph import METHODS

Decorator = Callable[[Any], Any]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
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


def _gathered(name: str, make: Callable[..., Any], **options: Decorator) -> Decorator:
    """Options that reach a command as the one argument `name`, keyed by `make`'s keywords."""

    def decorate(command: Any) -> Any:
        @wraps(command)
        def gather(*arguments: Any, **given: Any) -> Any:
            made = make(**{key: given.pop(f"{name}_{key}") for key in options})
            return command(*arguments, **given, **{name: made})

        return together(*options.values())(gather)

    return decorate


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not column or not equals:
        raise ValueError(f"{text!r} is not COLUMN=VALUE")
    return column, value


filter_options = _gathered(
    "only",
    lambda where, **others: Filter(where=dict(where), **others),
    since=click.option(
        "--since", "only_since", metavar="DATE", help="As 2019, 2019-03 or 2019-03-31."
    ),
    until=click.option("--until", "only_until", metavar="DATE", help="The last date, included."),
    source=click.option("--source", "only_source", help="Part of the documents' source or path."),
    where=click.option(
        "--where",
        "only_where",
        metavar="COLUMN=VALUE",
        type=_condition,
        multiple=True,
        help="A value of their metadata.",
    ),
    type=click.option("--type", "only_type", help="The event's type, or one above it."),
    exclude=click.option(
        "--exclude",
        "only_exclude",
        metavar="WORDS",
        multiple=True,
        help="Take no event with these words as the question.",
    ),
)
column_options = _gathered(
    "columns",
    Columns,
    text=click.option(
        "--text-column",
        "columns_text",
        multiple=True,
        help="Repeat it to join several. [default: the evident one]",
    ),
    id=click.option("--id-column", "columns_id", help="[default: one named like id]"),
    date=click.option("--date-column", "columns_date", help="[default: one named like date]"),
    date_order=click.option(
        "--date-order",
        "columns_date_order",
        type=click.Choice(["dmy", "mdy"]),
        help="How to read 01/02/2024.",
    ),
)


def showing_cypher(command: Any) -> Any:
    """Add --show-cypher to a command that takes the library first, and has a format."""

    @wraps(command)
    def show(library: Library, /, show_cypher: bool, **given: Any) -> None:
        if not show_cypher:
            return command(library, **given)
        with library.database.noting_reads() as asked:
            command(library, **given)
        click.echo(f"\n{behind(asked)}", err=given["format"] != "table")

    meaning = "Then print the queries behind the answer, ready to paste."
    return click.option("--show-cypher", is_flag=True, help=meaning)(show)


def in_a_folder(context: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """Refuse a file that cannot be written before the work of making it."""
    if file and not file.resolve().parent.is_dir():
        raise click.BadParameter(f"There is no folder {inert(str(file.parent))}. Make it first.")
    return file


def _picture_file(
    context: click.Context, option: click.Parameter, file: Path | None
) -> Path | None:
    if file and file.suffix.lower() not in (".svg", ".png"):
        raise click.BadParameter("End the picture's name in .svg or .png.")
    return in_a_folder(context, option, file)


def picture_option(what: str) -> Decorator:
    meaning = f"Also draw {what}, in an .svg or a .png file."
    return click.option("--output", "-o", type=NEW_FILE, callback=_picture_file, help=meaning)


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)
about_option = click.option(
    "--about", metavar="TEXT", multiple=True, help="Take only the cases of this event."
)
half_option = click.option(
    "--half",
    type=click.Choice(["all", "development", "test"]),
    default="all",
    show_default=True,
    help="The half of the documents to use. Their ids decide it.",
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
    help="Take types or kinds at this level of their hierarchy; 1 is the top. [default: finest]",
)
device_option = click.option(
    "--device", type=click.Choice(DEVICES), default="auto", help="auto is CUDA if there is one."
)
model_option = click.option(
    "--model",
    metavar="NAME|FOLDER",
    multiple=True,
    help="base, large, or a folder that `train` wrote; one for iLIF, one for the generator. "
    "[default: base on a CPU, large on a GPU]",
)
extractor_options = together(
    click.option(
        "--extractor",
        "name",
        type=click.Choice(EXTRACTORS),
        default="auto",
        help="What finds the links. auto is iLIF, or whatever --model holds.",
    ),
    model_option,
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        help="Leave out links with less confidence. [default: the model's own]",
    ),
    click.option("--acyclic", is_flag=True, help="Break each cycle at its weakest link."),
    device_option,
    click.option(
        "--precision",
        type=click.Choice(PRECISIONS),
        default="auto",
        help="Of iLIF's encoder. auto is the fastest that the device has.",
    ),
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

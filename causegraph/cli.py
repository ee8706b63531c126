"""The `causegraph` command. So that `--help` is quick, it imports the rest only for a command."""

import gc
import io
import os
import sys
from typing import Any

import click

from causegraph.commands.catalogue import Commands
from causegraph.commands.flags import with_flags
from causegraph.errors import CausegraphError

_COMMANDS = Commands()
_FRAMES = "pandas", "pyarrow"


def _import_driver() -> None:
    """Neo4j's driver imports these if it can, which takes longer than a question does."""
    hidden = [name for name in _FRAMES if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]


class _Group(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _COMMANDS.summary(name)) for name in sorted(_COMMANDS)])

    def invoke(self, context: click.Context) -> Any:
        # NumPy's products are small here, and its idle threads would spin on Neo4j's cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from causegraph.commands.printing.output import inert

        _import_driver()
        try:
            return super().invoke(context)
        except CausegraphError as error:
            raise click.ClickException(
                "\n".join(map(inert, with_flags(str(error)).splitlines()))
            ) from error
        except UnicodeEncodeError as error:
            raise click.ClickException(
                "An argument is not valid text. Type it as UTF-8."
            ) from error
        except BrokenPipeError:
            raise  # click ends quietly on this.
        except OSError as error:
            raise click.ClickException(inert(f"{error}. Check the path and the disk.")) from error


@click.group(
    cls=_Group, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="causegraph")
@click.pass_context
def main(context: click.Context) -> None:
    """Find causal chains in documents, keep them in Neo4j, and ask why.

    \b
      causegraph ingest reports/
      causegraph why "the town flooded"
    """
    from causegraph.commands.printing.output import show_notices
    from causegraph.library import Library

    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale's encoding may lack some letters.
        sys.stdout.reconfigure(encoding="utf-8")
    show_notices()
    gc.set_threshold(100_000, 100)  # A summary makes many small objects, and little garbage.
    context.obj = context.with_resource(Library())

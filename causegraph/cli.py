"""The `causegraph` command."""

import io
import logging
import sys
from typing import Any

import click

from causegraph.commands import (
    comparison,
    database,
    discovery,
    documents,
    evaluation,
    inspection,
    questions,
    review,
    training,
    workbench,
)
from causegraph.commands.output import inert, notice
from causegraph.errors import CausegraphError
from causegraph.library import Library


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


class _Group(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CausegraphError as error:
            raise click.ClickException("\n".join(map(inert, str(error).splitlines()))) from error
        except UnicodeEncodeError as error:
            raise click.ClickException(
                "An argument is not valid text. Type it as UTF-8."
            ) from error
        except BrokenPipeError:
            raise  # click ends quietly on this.
        except OSError as error:
            raise click.ClickException(inert(f"{error}. Check the path and the disk.")) from error


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="causegraph")
@click.pass_context
def main(context: click.Context) -> None:
    """Find causal chains in documents, keep them in Neo4j, and ask why.

    \b
      causegraph ingest reports/
      causegraph why "the town flooded"
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale's encoding may lack some letters.
        sys.stdout.reconfigure(encoding="utf-8")
    log = logging.getLogger("causegraph")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    context.obj = context.with_resource(Library())


_ANALYSIS = documents, questions, inspection, comparison, discovery, review, workbench
for module in (*_ANALYSIS, database, training, evaluation):
    for command in module.COMMANDS:
        main.add_command(command)

"""The command that writes the library out."""

from itertools import chain

import click

from causegraph.commands.printing.output import print_csv, print_graph_file
from causegraph.library import Library
from causegraph.workbench.conversion import graphml_lines, link_rows


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "graphml", "csv"]),
    default="jsonl",
    help="The graph file, which loses nothing; one graph for Gephi or yEd; or a row for each link.",
)
@click.pass_obj
def export(library: Library, ids: list[str], format: str) -> None:
    """Write the library, or some of its documents, to standard output.

    \b
      causegraph export > library.jsonl
      causegraph export --format csv > links.csv
    """
    library.database.require()
    graphs = library.export(ids)
    if format == "csv":
        print_csv(row for graph in graphs for row in link_rows(graph))
    elif format == "graphml":
        click.echo("\n".join(graphml_lines(graphs)))
    else:
        print_graph_file(chain(graphs, () if ids else library.export_schemas()))


COMMANDS = [export]

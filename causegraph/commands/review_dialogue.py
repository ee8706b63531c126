"""Ask an analyst about each link of a document in turn."""

import click

from causegraph.commands.printing.chains import print_story
from causegraph.commands.printing.corrections import print_saved, print_undone
from causegraph.commands.printing.output import heading, indented, notice
from causegraph.errors import InputError, NotFoundError
from causegraph.library import Library
from causegraph.records.chains import Link
from causegraph.records.corrections import Request, Verdict
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge
from causegraph.review.main_chain import Question, agenda, loose_causes
from causegraph.review.roles import outcomes

_VERDICTS: dict[str, Verdict] = {"a": "accept", "r": "reject", "v": "reverse", "s": "resign"}
_OTHER_KEYS = {
    "c": "rename the cause",
    "e": "rename the effect",
    "m": "merge its ends, which are one event",
    "l": "add a link that enables, between any two nodes",
    "b": "add a link that blocks",
    "o": "set a node's role",
    "u": "undo your last answer",
}
_PROMPT = "[a]ccept, [r]eject, re[v]erse, flip [s]ign, [n]ext, [q]uit, [?] more"
_MOST_LOOSE = 3


def _tell_loose_causes(graph: Graph) -> None:
    """No question would come to these, as it is their link that is missing."""
    if not (loose := loose_causes(graph)):
        return
    outcome = next(node for node in graph.nodes if node.id == outcomes(graph)[0])
    heading(f"No chain joins these causes to the outcome, {outcome.label} [{outcome.id}]:")
    for node in loose[:_MOST_LOOSE]:
        indented(f"{node.label} [{node.id}]")
    if more := len(loose[_MOST_LOOSE:]):
        indented(f"and {more} more, which --nodes lists")
    indented(f"To join one, answer l and then {loose[0].id}:{outcome.id}.")
    click.echo()


def _ask(graph: Graph, question: Question, number: int, of: int) -> str:
    edge = question.link
    heading(f"Link {edge.id}, {number} of {of}{f', {question.why}' * bool(question.why)}")
    shown = graph.model_copy(update={"edges": [edge]})
    print_story(Link.all_of(shown))
    keys = click.Choice([*_VERDICTS, *_OTHER_KEYS, *"nq?"], case_sensitive=False)
    while (key := click.prompt(_PROMPT, "n", type=keys, show_choices=False)) == "?":
        for each, meaning in _OTHER_KEYS.items():
            indented(f"[{each}] {meaning}")
    return key


def _request(key: str, edge: Edge) -> Request:
    if key in _VERDICTS:
        return Request(_VERDICTS[key], edge.id)
    if key in "ce":
        return Request(
            "rename", edge.source if key == "c" else edge.target, click.prompt("New name")
        )
    if key == "m":
        return Request("merge", edge.source, edge.target)
    if key == "o":
        return Request("role", click.prompt("Node"), click.prompt("Role"))
    return Request("add", click.prompt("SOURCE:TARGET"), blocks=key == "b")


def converse(library: Library, id: str) -> None:
    """Each answer is saved at once, and the next link is chosen from the graph that it leaves."""
    graph = library.show(id)
    passed: set[str] = set()
    saved: list[tuple[str, int]] = []  # Each correction, with the number of its question.
    number = 1
    if agenda(graph):
        _tell_loose_causes(graph)
    while waiting := [each for each in agenda(graph) if each.link.id not in passed]:
        before, edge = graph, waiting[0].link
        key = _ask(graph, waiting[0], number, number - 1 + len(waiting))
        if key == "q":
            return
        if key == "n":
            passed.add(edge.id)
        elif key == "u" and not saved:
            notice("Nothing has been saved yet, so there is nothing to undo.")
        elif key == "u":
            last, number = saved.pop()
            library.undo(last, graph.id)
            print_undone(before, graph := library.show(graph.id), last)
        else:
            try:
                made = library.correct_all(graph.id, [_request(key, edge)])
            except (InputError, NotFoundError) as error:
                notice(str(error))
                graph = library.show(graph.id)
                continue
            print_saved(before, graph := library.show(graph.id), made, "table")
            if len(graph.corrections) > len(before.corrections):
                saved.append((made[0].id, number))
        number += key in (*_VERDICTS, "n", "m")
    notice("No link is left to review.")

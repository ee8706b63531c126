"""Few-shot extraction by an LLM behind an OpenAI-compatible endpoint."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from causegraph.errors import InputError
from causegraph.models.drafts.draft import Draft
from causegraph.models.drafts.written_links import End, WrittenLink, assemble
from causegraph.models.ilif.answers import Reading
from causegraph.models.llm.endpoint import Endpoint, TooLongError
from causegraph.models.text.grounding import ground
from causegraph.models.text.passage import Window
from causegraph.records.graph_parts import Relation

_WINDOW_TOKENS, _OVERLAP_TOKENS = 600, 100
_HALVINGS, _FEWEST_WORDS = 3, 20
_ASKS = 3  # For a reply that can be read.
_SUPPORT = 0.66
_LIKELY_TRIGGER = 0.3
_NodeKind = Literal["event", "omission", "participant"]


class _Link(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cause: str
    cause_kind: _NodeKind
    relation: Relation
    effect: str
    effect_kind: _NodeKind
    status: Literal["asserted", "suspected", "hypothetical", "without effect"]


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    links: list[_Link]


_Answers = list[tuple[Window, list[_Link]]]


def _opening() -> list[Any]:
    """The instructions, then each example as a question and its answer."""
    lesson = json.loads(Path(__file__).with_name("prompt.json").read_bytes())
    messages = [{"role": "system", "content": " ".join(lesson["instructions"])}]
    for text, rows in lesson["examples"].items():
        links = [dict(zip(_Link.model_fields, row, strict=True)) for row in rows]
        messages.append({"role": "user", "content": text})
        messages.append({"role": "assistant", "content": json.dumps({"links": links})})
    return messages


def read_reply(content: str) -> list[_Link] | None:
    """Its well-formed links, or None if it is no whole answer."""
    try:
        items = json.loads(content)["links"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    links = []
    for item in items if isinstance(items, list) else []:
        with suppress(ValidationError):
            links.append(_Link.model_validate(item, extra="ignore"))
    return links if links or items == [] else None


class FewShotReader:
    """Asks for each window's links. At most `concurrency` requests are open at once."""

    def __init__(self, url: str, model: str, concurrency: int) -> None:
        schema = {"name": "causal_graph", "strict": True, "schema": _Reply.model_json_schema()}
        self._endpoint = Endpoint(url, model, schema)
        self._concurrency, self._opening = concurrency, _opening()

    def drafts(self, readings: Sequence[Reading]) -> list[Draft | InputError]:
        """A text of which some part got no whole reply has an error, and never half a graph."""
        windows = [each.passage.windows(_WINDOW_TOKENS, _OVERLAP_TOKENS) for each in readings]
        pool = ThreadPoolExecutor(self._concurrency)
        try:
            asked = [[pool.submit(self._ask, window) for window in each] for each in windows]
            return list(map(_draft, readings, asked))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _ask(self, window: Window, halvings: int = _HALVINGS) -> _Answers:
        """A window that is too much for the model is asked about in two overlapping halves."""
        text = window.passage.span(window.start, window.end - 1).of(window.passage.text)
        try:
            for _ in range(_ASKS):
                reply = self._endpoint.complete([*self._opening, {"role": "user", "content": text}])
                if (links := read_reply(reply)) is not None:
                    return [(window, links)]
        except TooLongError:
            reach = (window.end - window.start) * 3 // 5
            if not halvings or reach < _FEWEST_WORDS:
                raise
            halves = (
                replace(window, end=window.start + reach),
                replace(window, start=window.end - reach),
            )
            return [answer for half in halves for answer in self._ask(half, halvings - 1)]
        raise InputError(
            "the endpoint's replies are not graphs; "
            "try again, or with a model that supports structured output"
        )


def _draft(reading: Reading, requests: Sequence[Future[_Answers]]) -> Draft | InputError:
    try:
        answers = [answer for request in requests for answer in request.result()]
    except InputError as error:
        return error
    return assemble(reading.passage, list(_written_links(reading, answers)), "llm")


def _written_links(reading: Reading, answers: _Answers) -> Iterator[WrittenLink]:
    heads = {word for word, each in reading.triggers.items() if each.likely > _LIKELY_TRIGGER}

    def end(name: str, kind: _NodeKind, window: Window) -> End:
        places = ground(name, reading.passage, range(window.start, window.end), heads, _SUPPORT)
        return End(places, kind if kind == "participant" else "event", kind == "omission", name)

    for window, links in answers:
        for link in links:
            yield WrittenLink(
                end(link.cause, link.cause_kind, window),
                end(link.effect, link.effect_kind, window),
                link.relation,
                "asserted" if link.status == "without effect" else link.status,
                without_effect=link.status == "without effect",
            )

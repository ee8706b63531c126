"""Few-shot extraction by a large model behind an OpenAI-compatible endpoint."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import openai
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from causegraph.errors import ModelError
from causegraph.graph import Relation
from causegraph.models.claims import Claim, End, assemble
from causegraph.models.draft import Draft
from causegraph.models.grounding import ground
from causegraph.models.passage import Window
from causegraph.models.reading import Reading

KEY_VARIABLE = "CAUSEGRAPH_LLM_KEY"  # Not OPENAI_API_KEY, which is meant for one host only.

_WINDOW_TOKENS, _OVERLAP_TOKENS = 600, 100
_REPLY_TOKENS = 2000
_RETRIES = 5  # Of a request that met a rate limit, a server's fault or a lost connection.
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


def _opening() -> list[Any]:
    """The instructions, then each example as a question and its answer."""
    lesson = json.loads(Path(__file__).with_name("llm_prompt.json").read_bytes())
    messages = [{"role": "system", "content": " ".join(lesson["instructions"])}]
    for text, rows in lesson["examples"].items():
        links = [dict(zip(_Link.model_fields, row, strict=True)) for row in rows]
        messages.append({"role": "user", "content": text})
        messages.append({"role": "assistant", "content": json.dumps({"links": links})})
    return messages


def read_reply(content: str) -> list[_Link] | None:
    """Its complete links, even if it was cut off; None if it is no answer at all."""
    try:
        items = from_json(content, allow_partial=True)["links"]
    except (ValueError, TypeError, KeyError):
        return None
    links = []
    for item in items if isinstance(items, list) else []:
        with suppress(ValidationError):
            links.append(_Link.model_validate(item, extra="ignore"))
    return links if links or items == [] else None


class Endpoint:
    """At most `concurrency` requests are open at once."""

    def __init__(self, url: str, model: str, concurrency: int) -> None:
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise ModelError(f"{KEY_VARIABLE} has a space or an odd character. Copy the key again.")
        self._address = re.sub(r"(?<=://)[^/]*@|\?.*", "", url)
        self._client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", max_retries=_RETRIES
        )
        self._model, self._concurrency, self._opening = model, concurrency, _opening()

    def drafts(self, readings: Sequence[Reading]) -> list[Draft | None]:
        """None for a text of which some part got no reply that can be read."""
        windows = [each.passage.windows(_WINDOW_TOKENS, _OVERLAP_TOKENS) for each in readings]
        pool = ThreadPoolExecutor(self._concurrency)
        try:
            asked = [[pool.submit(self._ask, window) for window in each] for each in windows]
            replies = [[request.result() for request in each] for each in asked]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return [
            None if None in own else assemble(r.passage, list(_claims(r, parts, own)), "llm")
            for r, parts, own in zip(readings, windows, replies, strict=True)
        ]

    def _ask(self, window: Window) -> list[_Link] | None:
        text = window.passage.span(window.start, window.end - 1).of(window.passage.text)
        for _ in range(_ASKS):
            if (links := read_reply(self._complete(text))) is not None:
                return links
        return None

    def _complete(self, text: str) -> str:
        schema: Any = {"name": "causal_graph", "strict": True, "schema": _Reply.model_json_schema()}
        try:
            reply = self._client.chat.completions.create(
                model=self._model,
                messages=[*self._opening, {"role": "user", "content": text}],
                response_format={"type": "json_schema", "json_schema": schema},
                temperature=0,
                max_tokens=_REPLY_TOKENS,
            )
            return reply.choices[0].message.content or ""
        except openai.APIError as error:
            raise self._explained(error) from None  # A server's message may repeat the key.
        except (AttributeError, LookupError, TypeError, ValueError):  # Not a completion.
            return ""

    def _explained(self, error: openai.APIError) -> ModelError:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return ModelError(f"{self._address} refused the key. Set it in {KEY_VARIABLE}.")
        if isinstance(error, openai.APIConnectionError):
            return ModelError(f"Cannot reach {self._address}. Check --endpoint, and that it runs.")
        said = error.message.replace(self._key, "***") if self._key else error.message
        cure = (
            "Lower --concurrency, or try again later."
            if isinstance(error, openai.RateLimitError | openai.InternalServerError)
            else "Check --llm-model, and that --endpoint ends as its server expects, as in /v1."
        )
        return ModelError(f"{self._address} says: {said[:300]} {cure}")


def _claims(
    reading: Reading, windows: list[Window], replies: list[list[_Link] | None]
) -> Iterator[Claim]:
    heads = {word for word, each in reading.triggers.items() if each.likely > _LIKELY_TRIGGER}

    def end(name: str, kind: _NodeKind, window: Window) -> End:
        places = ground(name, reading.passage, range(window.start, window.end), heads, _SUPPORT)
        return End(places, kind if kind == "participant" else "event", kind == "omission", name)

    for window, links in zip(windows, replies, strict=True):
        for link in links or []:
            yield Claim(
                end(link.cause, link.cause_kind, window),
                end(link.effect, link.effect_kind, window),
                link.relation,
                "asserted" if link.status == "without effect" else link.status,
                without_effect=link.status == "without effect",
            )

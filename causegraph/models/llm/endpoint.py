"""A server that speaks OpenAI's chat completions, and what its refusals mean."""

import os
import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from causegraph.errors import CausegraphError, InputError, ModelError

KEY_VARIABLE = "CAUSEGRAPH_LLM_KEY"  # Not OPENAI_API_KEY, which is meant for one host only.

_REPLY_TOKENS = 2000
_REASONING_TOKENS = 16_000  # A model that reasons counts its thoughts as part of its reply.
_RETRIES = 5  # Of a request that met a rate limit, a server's fault or a lost connection.
_NEEDED_HEADERS = {"host", "authorization", "accept", "content-type", "content-length"}
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large)", re.IGNORECASE)
# What is sent in place of a setting that a model rejects.
_REPLACEMENTS: dict[str, dict[str, Any]] = {
    "temperature": {},
    "max_tokens": {"max_completion_tokens": _REASONING_TOKENS},
    "max_completion_tokens": {},
}


class TooLongError(InputError):
    """The text, or the reply to it, is more than the model can hold."""


def _drop_other_headers(request: Any) -> None:
    """The client adds an organisation, a project and more from OPENAI_* variables."""
    for name in set(request.headers) - _NEEDED_HEADERS:
        del request.headers[name]
    request.headers["user-agent"] = "causegraph"


class Endpoint:
    """A fault of one text is an `InputError`. One that any text would meet is a `ModelError`."""

    def __init__(self, url: str, model: str, reply_schema: dict[str, Any]) -> None:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise ModelError(f"{KEY_VARIABLE} has a space or an odd character. Copy the key again.")
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        self._address = re.sub(r"(?<=://)[^/]*@|\?.*", "", url)
        self._secrets = [secret for secret in (key, parts.password, *query.values()) if secret]
        self._client = openai.OpenAI(
            base_url=parts._replace(query="", fragment="").geturl(),
            default_query=query,
            api_key=key or "none",
            default_headers={"Authorization": f"Bearer {key or 'none'}"},
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [_drop_other_headers]}),
        )
        self._settings: dict[str, Any] = {
            "model": model,
            "response_format": {"type": "json_schema", "json_schema": reply_schema},
            "temperature": 0,
            "max_tokens": _REPLY_TOKENS,
        }

    def complete(self, messages: list[Any]) -> str:
        """The model's whole reply. It is empty if the server's answer is no completion."""
        settings = self._settings
        try:
            [choice, *_] = self._client.chat.completions.create(
                messages=messages, **settings
            ).choices
            ending, content = choice.finish_reason, choice.message.content
        except openai.APIError as error:
            if not (others := _without_rejected(settings, error)):
                raise self._explained(error) from None  # A server's message may repeat the key.
            self._settings = others
            return self.complete(messages)
        except (AttributeError, TypeError, ValueError):
            return ""
        if ending == "length":
            raise TooLongError("the model's reply was cut off; use one that can write more")
        if ending == "content_filter":
            raise InputError("the endpoint's filter withheld the reply; use another extractor")
        return content or ""

    def _explained(self, error: openai.APIError) -> CausegraphError:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return ModelError(f"{self._address} refused the key. Set it in {KEY_VARIABLE}.")
        if isinstance(error, openai.APIConnectionError):
            return ModelError(f"Cannot reach {self._address}. Check `endpoint`, and that it runs.")
        said = error.message
        for secret in self._secrets:
            said = said.replace(secret, "***")
        said = f"{self._address} says: {said[:300]}"
        if _is_about_the_request(error):
            kind = TooLongError if _TOO_LONG.search(error.message) else InputError
            return kind(f"{said}; use another model or extractor for this document")
        if isinstance(error, openai.RateLimitError | openai.InternalServerError):
            return ModelError(f"{said} Lower `concurrency`, or try again later.")
        return ModelError(
            f"{said} Check `llm_model`, and that `endpoint` ends as its server expects, as in /v1."
        )


def _is_about_the_request(error: openai.APIError) -> bool:
    return isinstance(error, openai.APIStatusError) and error.status_code in (400, 413, 422)


def _without_rejected(settings: dict[str, Any], error: openai.APIError) -> dict[str, Any] | None:
    """The settings to try next, if the server named one that it does not take."""
    if _is_about_the_request(error) and not _TOO_LONG.search(error.message):
        for name, replacement in _REPLACEMENTS.items():
            if name in settings and name in error.message:
                return {key: value for key, value in settings.items() if key != name} | replacement
    return None

"""Turn a tokenised corpus back into ordinary text."""

from collections.abc import Iterable

_CLOSERS = {*",.;:!?%)]", "''", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m", "'"}
_OPENERS = {"(", "[", "$", "``"}


def join_tokens(tokens: Iterable[str]) -> tuple[str, list[tuple[int, int]]]:
    """The tokens as running text, with each token's start and end in it."""
    text, spans, previous = "", [], ""
    for token in tokens:
        if text and token not in _CLOSERS and previous not in _OPENERS:
            text += " "
        written = '"' if token in ("``", "''") else token
        spans.append((len(text), len(text) + len(written)))
        text += written
        previous = token
    return text, spans

"""Markdown as plain text."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_NOT_PROSE = re.compile(
    r"\A---\n(?:\w+:.*\n(?:[ -] .*\n)*)+---\n|<!--(?s:.{0,5000}?)-->"
)  # Front matter, comments.
_LOG = re.compile(  # Pasted without a fence.
    r"\[?(?:[DIWE] )?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?\]? +\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)"
    r"|\[[DIWE] \d|Traceback \(most recent"
)


def _inline(token: Token) -> str:
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in token.children or []
        if child.type in ("text", "code_inline", "softbreak", "hardbreak")
    ).strip()


def markdown_text(markdown: str) -> tuple[str | None, str]:
    """The opening heading, and the prose: a paragraph for each block or table row, without code."""
    tokens = _PARSER.parse(_NOT_PROSE.sub("", markdown))
    blocks: list[list[str]] = []
    for token in tokens:
        if token.type in ("heading_open", "paragraph_open", "tr_open"):
            blocks.append([])
        elif token.type == "inline" and not _LOG.match(token.content) and (words := _inline(token)):
            blocks[-1].append(words)
    title = _inline(tokens[1]) if tokens and tokens[0].type == "heading_open" else None
    return title, "\n\n".join(" | ".join(block) for block in blocks if block)

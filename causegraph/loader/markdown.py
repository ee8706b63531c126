"""Markdown, with the additions of GitHub, MkDocs, MyST, Hugo, Jekyll and Quarto."""

import re
import tomllib
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from causegraph.errors import InputError
from causegraph.loader.markup import blocks_of, only_real_tags, parse
from causegraph.loader.prose import Prose

_DEEPEST = 200  # Each level of a list counts twice.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n((?:\s*#.*\n)*\s*[\w-]+ *[:=](?s:.*?))\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_LOG = re.compile(  # Pasted without a fence.
    r"(?m)^ *(?:\[?(?:[DIWE] )?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?\]? +\[?"
    r"(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)|\[[DIWE] \d|Traceback \(most recent"
    r"|[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d [\w.-]+ [\w./-]+(?:\[\d+\])?: "
    r'|File "[^"\n]*", line \d+.*(?:\n {3,})?).*\n?'
)
_MARKS = re.compile(  # Of alerts, tasks, templates, attributes and roles.
    r"^\[(?:![A-Za-z]+\]|[ xX]\] )|\{%[^{}]*%\}|\{\{[<%][^{}]*[>%]\}\}"
    r"|\{:? ?[#.][\w-][^{}\n]*\}|\{[a-z-]+\}(?=`)"
)
_BOX = re.compile(r'(?m)^[ \t]*(?::{3,}.*|=== ".*")$')  # The fence of a callout, or a tab.
_ADMONITION = re.compile(
    r"(?:\{|ad-)(?:admonition|attention|caution|danger|dropdown|error|hint|important|info|note"
    r"|seealso|tip|warning)\b\}?(.*)"
)
_OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n)+")


def _tidy_blocks(state: StateCore) -> None:
    """This runs once the blocks are known, so it leaves code as it is."""
    for token in state.tokens:
        if token.level >= _DEEPEST - 1:  # The parser would leave out all that follows.
            raise InputError(f"has lists or quotes nested {_DEEPEST // 2} deep; flatten them")
        if token.type == "inline":
            token.content = _MARKS.sub("", _LOG.sub("", token.content))
        elif token.type == "fence" and (note := _ADMONITION.match(token.info.strip())):
            body = f"{note[1]}\n\n{_OPTIONS.sub('', token.content)}"
            token.type, token.content = "html_block", state.md.render(body, state.env)


def _raw_html(_: Any, tokens: Any, at: int, __: Any, context: dict[str, Any]) -> str:
    """A site's own tag, such as <Callout>, is known by being closed somewhere."""

    def plain(tag: re.Match[str]) -> str:
        return " " if tag[1] in context["closed"] or tag[0].endswith("/>") else tag[0]

    return re.sub(r"&lt;/?([\w-]+)[^<>&]*>", plain, only_real_tags(tokens[at].content))


_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
_PARSER.use(admon_plugin)
_PARSER.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
_PARSER.core.ruler.after("block", "tidy", _tidy_blocks)
for _name in "html_block", "html_inline":
    _PARSER.add_render_rule(_name, _raw_html)
for _name in "footnote_ref", "footnote_reference_open", "footnote_reference_close":
    _PARSER.add_render_rule(_name, lambda *_: "")


def _front_matter(fence: str, source: str) -> dict[str, str]:
    try:
        fields = tomllib.loads(source) if fence == "+++" else yaml.load(source, yaml.BaseLoader)
        pairs = list(fields.items())
    except (ValueError, AttributeError, RecursionError, yaml.YAMLError):
        pairs = re.findall(r"(?m)^(\w+) *[:=] *(.*)", source)  # A title often has a bare colon.
    return {
        key.lower(): str(value).strip()
        for key, value in pairs
        if not isinstance(value, list | dict)
    }


def read(markdown: str) -> Prose:
    fields = {}
    if front := _FRONT_MATTER.match(markdown):
        fields, markdown = _front_matter(front[1], front[2]), markdown[front.end() :]
    closed = set(re.findall(r"</([\w-]+)>", markdown))
    try:
        page = _PARSER.render(_BOX.sub("", markdown), {"closed": closed})
    except RecursionError:
        raise InputError("its markup is nested too deeply to read; flatten it") from None
    blocks = blocks_of(parse(f"<body>{page}"))
    return Prose(blocks, fields.get("title"), fields.get("date"), "front matter")

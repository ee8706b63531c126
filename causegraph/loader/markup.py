"""A tree of HTML elements as blocks. Markdown, reStructuredText and office files become one too."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from causegraph.errors import InputError
from causegraph.loader.prose import Block, assemble

Element: TypeAlias = etree._Element

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd",
    "details", "div", "dl", "dt", "figcaption", "figure", "footer", "form", "header", "hr", "html",
    "li", "main", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th",
    "thead", "tr", "ul",
}  # fmt: skip
_INLINE = {
    "a", "abbr", "b", "big", "br", "cite", "code", "col", "colgroup", "del", "em", "font", "i",
    "iframe", "img", "ins", "kbd", "mark", "o:p", "picture", "s", "small", "source", "span",
    "strike", "strong", "sub", "sup", "time", "tt", "u", "video", "wbr",
}  # fmt: skip
_UNREAD = {
    "del", "s", "strike", "head", "script", "style", "template", "noscript", "nav", "svg", "select",
    "button",
}  # fmt: skip
_UNREAD_ROLES = {"navigation", "doc-noteref", "doc-backlink", "doc-toc"}
_UNSEEN = re.compile(r"line-through|display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_TAG = re.compile(
    rf"</?(?:{'|'.join(sorted(_BLOCKS | _INLINE))})(?:\s+[\w-]+\s*=[^<>]*|\s+open)?\s*/?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_HEADING_WORDS = 8
_BREAK = "\u2028"
_SHORT_CODE, _LONGEST_ERROR = 15, 300  # In lines, and in characters.
_ERROR = re.compile(
    r"\w(?:Error|Exception): |(?i:\b(?:error|fatal|panic|failed|failure|denied|refused|timed out"
    r"|cannot|could not|unable to|no such|no space|not found|out of memory|exceeded|expired)\b)"
)
_SOURCE = re.compile(r"[{(:;,]$|^(?:[\w.]+\(|(?:raise|return|throw|echo|#|//) )")
_STAMP = re.compile(r"^\[[DIWE] \d[^]]*\] *|^\[?(?:[DIWE] ?)?\d[\d/:.,TZ +-]{7,}\]?\s*")
_PLAIN_WORD = re.compile(r"[^\W\d_]+[.,;]?")


def parse(markup: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if "depth" in str(parser.error_log):  # The parser would leave out all that follows.
        raise InputError("its elements are nested too deeply to read; save it as plain text")
    return etree.Element("html") if root is None else root


def only_real_tags(markup: str) -> str:
    """In "ssh <host>" or "p < 5", the brackets are text."""
    pattern = rf"(?s)<!--.{{0,5000}}?-->|<(script|style)\b[^<>]*>[^<]*</\1>|{_TAG.pattern}|<"
    return re.sub(pattern, lambda m: "&lt;" if m[0] == "<" else m[0], markup, flags=re.IGNORECASE)


def _is_unread(element: Element) -> bool:
    """Whether it is struck out, hidden, no prose, or the mark of a footnote."""
    if element.tag in _UNREAD or element.get("role") in _UNREAD_ROLES:
        return True
    if element.get("hidden") is not None or _UNSEEN.search(element.get("style", "")):
        return True
    if element.tag == "sup":
        links = (link.get("href", "") for link in element.iter("a"))
        return "reference" in element.get("class", "") or any("#" in link for link in links)
    is_local = element.tag == "a" and "#" in element.get("href", "")
    return is_local and (element.find("sup") is not None or not re.search(r"\w", all_text(element)))


def all_text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _code_blocks(code: str) -> Iterator[Block]:
    """Preformatted prose is kept. Of a short piece of code or log, only the error is."""
    words = code.split()
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
    if plain >= max(5, 0.8 * len(words)) and re.search(r"[a-z]\.(?:\s|$)", code):
        yield from (Block(" ".join(each.split())) for each in re.split(r"\n\s*\n", code))
        return
    lines = [" ".join(line.split()) for line in code.splitlines() if line.strip()]
    for line in reversed(lines if len(lines) <= _SHORT_CODE else []):
        is_message = " " in line and not _SOURCE.search(line) and len(line) <= _LONGEST_ERROR
        if is_message and _ERROR.search(line):
            yield Block(_STAMP.sub("", line), is_item=True)
            return


def _level(element: Element, text: str) -> int:
    """A short paragraph that is all bold, or names a box, is a heading of the lowest level."""
    if element.tag in ("p", "summary") and len(text.split()) <= _HEADING_WORDS and text[-1] != ".":
        bold = "".join(all_text(each) for each in element.iter("b", "strong"))
        is_title = element.tag == "summary" or "admonition-title" in element.get("class", "")
        return 6 * (is_title or bold.rstrip(": ").split() == text.rstrip(":").split())
    return _HEADINGS.get(element.tag, 0)


@dataclass
class _Walk:
    """The blocks so far, each with its element, and the elements that are open."""

    found: list[tuple[Block, Element]] = field(default_factory=list)
    open: list[Element] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    row: Element | None = None
    items: int = 0

    def flush(self) -> None:
        whole, self.parts = "".join(self.parts), []
        for text in (pieces := re.split(rf"{_BREAK}\s*{_BREAK}", whole)):
            cells = (" ".join(cell.split()) for cell in text.split("\0"))
            if text := " | ".join(filter(None, cells)):
                level = _level(self.open[-1], text) if len(pieces) < 3 else 0
                self.found.append((Block(text, level, bool(self.items)), self.open[-1]))

    def start(self, element: Element) -> None:
        if element.tag == "br":
            self.parts.append(_BREAK)
        elif self.row is not None and element.tag in _BLOCKS:
            self.parts.append("\0" if element.tag in ("td", "th") else " ")
        elif element.tag in _BLOCKS or not self.open:
            self.flush()
            self.open.append(element)
            self.items += element.tag == "li"
            is_row = element.tag == "tr" and len(element) > 1
            if is_row and next(element.iter("table", *_HEADINGS), None) is None:
                self.row = element  # Any other only lays out a page.
        self.parts.append(element.text or "")

    def end(self, element: Element) -> None:
        if element is self.open[-1]:
            self.flush()
            self.open.pop()
            self.items -= element.tag == "li"
            self.row = None
        elif element.tag in _BLOCKS:
            self.parts.append(" ")


def placed_blocks(root: Element) -> list[tuple[Block, Element]]:
    """Each block with the element that holds it. A table's row is one block."""
    walk, skipped = _Walk(), None
    steps = etree.iterwalk(root, ("start", "end"))
    for event, element in steps:
        if event == "end":
            if element is not skipped:
                walk.end(element)
            walk.parts.append(element.tail or "")
        elif (is_unread := _is_unread(element)) or (element.tag == "pre" and walk.row is None):
            if not is_unread:
                walk.flush()
                walk.found += ((block, element) for block in _code_blocks(all_text(element)))
            steps.skip_subtree()
            skipped = element
        else:
            walk.start(element)
    return walk.found


def blocks_of(root: Element) -> list[Block]:
    return [block for block, _ in placed_blocks(root)]


def without_markup(cell: str) -> str:
    """A table's cell, as the web form that it came from would show it."""
    if "<" in cell and _TAG.search(cell):
        marked = re.sub(r"\n\s*\n", "<br><br>", only_real_tags(cell))
        cell = assemble(blocks_of(parse(f"<body>{marked}")))[0]
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), cell)

"""DOCX and ODT files. Their elements are renamed to HTML's, and then read as a page is."""

import re
from io import BytesIO
from typing import Any

import docx
from lxml import etree

from causegraph.loader.markup import Element, blocks_of
from causegraph.loader.packed import blaming_damage, open_zip
from causegraph.loader.prose import Prose

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_TAGS = {"tbl": "table", "tr": "tr", "tc": "td", "br": "br", "cr": "br"}
_WORD_UNREAD = {"del", "moveFrom", "Fallback"}  # A text box is there again as its fallback.
_WORD_NOTES = "word/footnotes.xml", "word/endnotes.xml"
_WORD_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_OPEN_TAGS = {"p": "p", "list-item": "li", "table": "table", "table-row": "tr", "table-cell": "td"}
_OPEN_UNREAD = {
    "tracked-changes",
    "annotation",
    "note-citation",
    "table-of-content",
    "desc",
    "title",
}


def _tree(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml, parser)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str | None:
    pairs = [] if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith(f"}}{name}")), None)


def _prose(body: Element, tags: dict[Element, str], asides: list[Element]) -> Prose:
    """Each of the `asides`, such as a text box, is read after the paragraph that anchors it."""
    for element in body.iter():
        element.tag = tags[element]
    for aside in reversed(asides):
        anchors = (each for each in aside.iterancestors() if re.fullmatch(r"p|li|h\d", each.tag))
        is_unread = next(aside.iterancestors("del"), None) is not None
        if not is_unread and (anchor := next(anchors, None)) is not None:
            moved = etree.Element("div")
            moved.extend(list(aside))
            anchor.addnext(moved)
    return Prose(blocks_of(body))


def _is_on(run: Element, *looks: str) -> bool:
    marks = (mark for look in looks for mark in run.iterfind(f"{_W}rPr/{_W}{look}"))
    return any(_attribute(mark, "val") not in ("0", "false", "off") for mark in marks)


def _word_paragraph_tag(paragraph: Element, style: Any) -> str:
    name = (getattr(style, "name", None) or "").lower()
    if name.startswith("toc "):
        return "del"
    if heading := re.fullmatch(r"title|heading ?([1-9])", name):
        return f"h{min(int(heading[1] or 1), 6)}"
    outline = paragraph.find(f"{_W}pPr/{_W}outlineLvl")
    if outline is None and style is not None:
        outline = style.element.find(f"{_W}pPr/{_W}outlineLvl")
    if (level := _attribute(outline, "val")) in tuple("012345"):
        return f"h{int(level or 0) + 1}"
    is_item = name.startswith("list") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None
    return "li" if is_item else "p"


def _word_tag(element: Element, styles: dict[str | None, Any]) -> str:
    name = _name(element)
    if element.tag == f"{_W}p":
        style = styles.get(_attribute(element.find(f"{_W}pPr/{_W}pStyle"), "val"))
        return _word_paragraph_tag(element, style)
    if element.tag == f"{_W}r":
        style = styles.get(_attribute(element.find(f"{_W}rPr/{_W}rStyle"), "val"))
        holders = [element] if style is None else [element, style.element]
        if any(_is_on(each, "strike", "dstrike", "vanish") for each in holders):
            return "del"
        return "b" if any(_is_on(each, "b") for each in holders) else "span"
    is_prompt = name == "sdt" and element.find(f"{_W}sdtPr/{_W}showingPlcHdr") is not None
    return "del" if is_prompt or name in _WORD_UNREAD else _WORD_TAGS.get(name, "span")


def read_docx(data: bytes) -> Prose:
    archive = open_zip(data, "DOCX")
    with blaming_damage("DOCX"):
        document = docx.Document(BytesIO(data))
        styles = {style.style_id: style for style in document.styles}
        body = _tree(document.part.blob)
        body.extend(_tree(archive.read(name)) for name in _WORD_NOTES if name in archive.namelist())
        tags = {element: _word_tag(element, styles) for element in body.iter()}
        for element in tags:
            element.tail = None
            if _name(element) != "t":
                element.text = _WORD_CHARACTERS.get(_name(element))
        return _prose(body, tags, list(body.iter(f"{_W}txbxContent")))


def _open_tag(element: Element, struck: set[str | None]) -> str:
    name, style = _name(element), _attribute(element, "style-name")
    if name in _OPEN_UNREAD or (style and style in struck):
        return "del"
    if name == "h" or style == "Title":
        return f"h{min(int(_attribute(element, 'outline-level') or 1), 6)}"
    if name in ("s", "tab", "line-break"):
        element.text = " "
    return _OPEN_TAGS.get(name, "span")


def read_odt(data: bytes) -> Prose:
    archive = open_zip(data, "ODT")
    with blaming_damage("ODT"):
        parts = [name for name in ("styles.xml",) if name in archive.namelist()]
        trees = [_tree(archive.read(name)) for name in ("content.xml", *parts)]
        struck = {
            _attribute(look.getparent(), "name")
            for tree in trees
            for look in tree.iter("{*}text-properties")
            if _attribute(look, "text-line-through-style") not in (None, "none")
        }
        body = next(trees[0].iter("{*}body"))
        tags = {element: _open_tag(element, struck) for element in body.iter()}
        return _prose(body, tags, list(body.iter("{*}text-box", "{*}note-body")))

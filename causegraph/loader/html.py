"""The article of a web page, without its navigation, footnote marks and reference lists."""

import re
from functools import cache

import trafilatura

from causegraph.loader.markup import Element, all_text, parse, placed_blocks
from causegraph.loader.prose import Block, Prose

_FURNITURE = re.compile(
    r"(?<![a-z])(?:nav|navbar|navbox|menu|sidebar|breadcrumbs?|footer|cookies?|consent|share|social"
    r"|comments?|newsletter|advert\w*|ads?|promo|toc|references|editsection|noprint)(?![a-z])"
)
_LABEL_WORDS = 7
_DATE = (
    "string(//meta[@property='article:published_time' or @name='date' or @name='dcterms.date']"
    "/@content)"
)


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _remove_furniture(root: Element) -> None:
    """What a page itself calls a menu or a footer goes, unless it holds most of the text."""
    size = len(_letters(all_text(root)))
    for element in list(root.iter()):
        names = " ".join(element.get(name, "") for name in ("class", "role")).lower()
        id = element.get("id", "") if element.tag == "div" else ""  # A heading's is its words.
        is_named = element.tag == "footer" or _FURNITURE.search(names) or _FURNITURE.fullmatch(id)
        if is_named and 2 * len(_letters(all_text(element))) < size:
            element.set("hidden", "")


def _is_links(element: Element) -> bool:
    linked = sum(len(_letters(all_text(link))) for link in element.iter("a"))
    return linked > 0.7 * len(_letters(all_text(element)))


def _is_statement(block: Block) -> bool:
    """It is more than a caption or a label."""
    is_long = len(block.text.split()) > _LABEL_WORDS
    return block.is_item or is_long or " | " in block.text or block.text.endswith((".", ":"))


def _article(elements: list[Element]) -> Element | None:
    """The innermost part of the page that holds all these elements."""
    if not elements:
        return None
    around_last = set(elements[-1].iterancestors())
    shared = (each for each in elements[0].iterancestors() if each in around_last)
    holders = [
        each for each in shared if each.tag not in ("ul", "ol", "li", "tr", "tbody", "table")
    ]
    whole = (each for each in holders if each.tag in ("article", "main"))
    return next(whole, holders[0] if holders else None)


def page_date(root: Element) -> str | None:
    return str(root.xpath(_DATE)) or None


def read(page: str) -> Prose:
    """Trafilatura finds where the article is. It would drop lists and headings inside it."""
    root = parse(page)
    titles = (root.xpath(f"normalize-space(//{tag})") for tag in ("h1", "title"))
    title = next(filter(None, map(str, titles)), None)
    for script in list(root.iter("script", "style")):
        script.text = None
    _remove_furniture(root)
    placed = placed_blocks(root)
    extracted = trafilatura.extract(
        page if "<html" in page.lower() else f"<html><body>{page}", include_comments=False
    )
    openings = {_letters(line)[:30] for line in (extracted or "").split("\n")}
    chosen = {at for at, (block, _) in enumerate(placed) if _letters(block.text)[:30] in openings}
    article = _article([placed[at][1] for at in sorted(chosen)])
    while article is not None and article.tag in ("div", "section") and _has_sister(article):
        article = article.getparent()
    inside, is_links = set((root if article is None else article).iter()), cache(_is_links)
    blocks = [
        block
        for at, (block, element) in enumerate(placed)
        if (element in inside or (block.level and block.text == title))
        and (at in chosen or block.level or (_is_statement(block) and not is_links(element)))
    ]
    return Prose(blocks, title, page_date(root), "page header")


def _has_sister(part: Element) -> bool:
    """Whether the article goes on beside it, under another heading."""
    return any(
        each.get("hidden") is None
        and each.tag not in ("aside", "nav")
        and next(each.iter("h2", "h3", "h4"), None) is not None
        and not _is_links(each)
        for each in part.itersiblings()
    )

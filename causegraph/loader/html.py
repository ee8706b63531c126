"""The article of a web page, without its navigation, footnote marks and reference lists."""

_NOT_PROSE = [
    "//sup[.//a[contains(@href, '#')] or contains(@class, 'reference')]",
    "//a[contains(@href, '#')][sup]",
    "//*[@role='navigation' or @role='doc-noteref' or @role='doc-endnotes']",
    "//ol[contains(@class, 'references')]",
    "//*[contains(@class, 'editsection')]",
    "//nav",
    "//pre",
]


def html_text(html: str) -> tuple[str | None, str]:
    """Its title, and a paragraph for each block."""
    import trafilatura

    tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}")
    if tree is None:
        return None, ""
    titles = (tree.xpath(f"normalize-space(//{tag})") for tag in ("h1", "title"))
    title = next(filter(None, map(str, titles)), None)
    text = trafilatura.extract(tree, prune_xpath=_NOT_PROSE, include_comments=False) or ""
    blocks = (line.strip(" |\t") for line in text.split("\n"))
    return title, "\n\n".join(block for block in blocks if block.strip("-| "))

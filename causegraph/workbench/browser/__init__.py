"""Neo4j Browser's style, guide and favourites. The last two are made from the cookbook."""

import json
from functools import cache, partial
from pathlib import Path
from zipfile import ZipFile

from causegraph.cypher.recipes import cookbook
from causegraph.server.ui import BrowserPages
from causegraph.workbench.templates import render

# `:play NAME` fetches the file NAME from the folders that neo4j.conf allows.
GUIDE = "causegraph"


@cache
def style() -> dict[str, dict[str, str]]:
    """Okabe and Ito's colours. BLOCKS is also far thicker, so that colour is never needed."""
    return json.loads(Path(__file__).with_name("style.json").read_bytes())


def favourites() -> dict[str, str]:
    """By name. Browser shows a favourite's first comment as its title."""
    return {name: recipe.pasteable() for name, recipe in cookbook().items()}


def _slides() -> dict[str, str]:
    """A link cannot open a slide in the middle of a guide, so each is also a guide of its own."""
    recipes = list(cookbook().values())
    slides = partial(render, "browser/slides.html", recipes=recipes, guide=GUIDE)
    alone = {f"{GUIDE}-{recipe.name}": slides(only=recipe) for recipe in recipes}
    return {GUIDE: slides(only=None)} | alone


def _grass() -> str:
    lines = []
    for selector, rule in style().items():
        quoted = rule | {key: repr(value) for key, value in rule.items() if key == "caption"}
        lines.append(f"{selector} {{{' '.join(f'{k}: {v};' for k, v in quoted.items())}}}\n")
    return "".join(lines)


@cache
def pages() -> BrowserPages:
    """What the private server adds to its Browser."""
    kept = {"guide": f"// A guide to these queries\n:play {GUIDE}"} | favourites()
    files = _slides() | {
        "start.html": render("browser/start.html", favourites=kept),
        "style.grass": _grass(),
    }
    return BrowserPages(files, style())


def write_files(folder: Path) -> None:
    """The style, the favourites and the guide, for an outside server's Browser.

    Browser takes one file at a drop, so the favourites are also in a zip. It plays only guides
    that a server allows, so this one is an ordinary page.
    """
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "style.grass").write_text(_grass(), "utf-8")
    page = render("browser/page.html", recipes=cookbook().values())
    (folder / "guide.html").write_text(page, "utf-8")
    with ZipFile(folder / "favourites.zip", "w") as archive:
        for name, query in favourites().items():
            (folder / f"{name}.cypher").write_text(query, "utf-8")
            archive.writestr(f"causegraph/{name}.cypher", query)

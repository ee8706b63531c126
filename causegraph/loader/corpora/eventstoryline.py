"""EventStoryLine v0.9 (Caselli and Vossen, 2017), in the layout of its repository."""

from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx

from causegraph.errors import InputError
from causegraph.loader.corpora.article import Article

_TABLES = "evaluation_format/full_corpus/v0.9"


def read_eventstoryline(folder: Path) -> list[Article]:
    """Every article, cut down to its labelled sentences."""
    paths = sorted(folder.glob("annotated_data/v0.9/*/*.xml"))
    if not paths:
        raise InputError(f"{folder} has no annotated_data/v0.9. Give EventStoryLine's top folder.")
    return [_article(path, folder / _TABLES) for path in paths]


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [line.split("\t") for line in lines if line.strip()]


def _article(path: Path, tables: Path) -> Article:
    root, name, topic = ElementTree.parse(path), path.name.split(".")[0], path.parent.name
    triggers = [
        sorted((anchor.attrib["t_id"] for anchor in markable), key=int)
        for markable in root.iterfind("Markables/*")
        if markable.tag.startswith(("ACTION_", "NEG_ACTION_")) and len(markable)
    ]
    triggers.sort(key=lambda ids: int(ids[0]))
    sentence = {token.attrib["t_id"]: token.get("sentence") for token in root.iter("token")}
    labelled = {sentence[token] for ids in triggers for token in ids}
    tokens = [token for token in root.iter("token") if token.get("sentence") in labelled]
    sentences = groupby(tokens, lambda token: token.get("sentence"))
    article = Article.of(name, topic, [[t.text or "?" for t in group] for _, group in sentences])
    place = {token.attrib["t_id"]: at for at, token in enumerate(tokens)}
    article.mentions = [[place[token] for token in ids] for ids in triggers]

    number = {"_".join(ids): at for at, ids in enumerate(triggers)}
    for a, b, kind in _rows(tables / "event_mentions_extended" / topic / f"{name}.tab"):
        link = number[a], number[b]
        if kind == "FALLING_ACTION":
            article.links.add(link[::-1])
        else:
            (article.links if kind == "PRECONDITION" else article.undirected).add(link)
    same: nx.Graph[int] = nx.Graph()
    for row in _rows(tables / "coref_chain" / topic / f"{name}.tab"):
        for chain in row[:2]:
            nx.add_path(same, [number[mention] for mention in chain.split()])
    article.chains = list(nx.connected_components(same))
    return article


def clean(article: Article) -> None:
    """Appendix A of iLIF: drop links between mentions of one event, then break every cycle.

    The paper had people break the cycles. Here each loses the link whose ends are furthest apart.
    """
    for links in (article.links, article.undirected):
        links -= {link for link in links if any(set(link) <= chain for chain in article.chains)}
    graph = nx.DiGraph(sorted(article.links))
    while not nx.is_directed_acyclic_graph(graph):
        graph.remove_edge(*max(nx.find_cycle(graph), key=lambda link: abs(link[0] - link[1])))
    article.links = set(graph.edges)

"""An article whose events and causal links people labelled, mention by mention."""

from dataclasses import dataclass, field

from causegraph.loader.corpora.tokens import join_tokens
from causegraph.records.graph_parts import Span

Link = tuple[int, int]


@dataclass
class Article:
    """`mentions` holds each trigger's token numbers; links and `chains` hold mention numbers."""

    id: str
    topic: str
    text: str
    sentences: list[tuple[int, int]]
    tokens: list[tuple[int, int]]
    mentions: list[list[int]] = field(default_factory=list)
    types: dict[int, str] = field(default_factory=dict)
    links: set[Link] = field(default_factory=set)  # Cause, then effect.
    undirected: set[Link] = field(default_factory=set)  # Causal, in an unknown direction.
    chains: list[set[int]] = field(default_factory=list)  # Mentions of one event.

    @classmethod
    def of(cls, id: str, topic: str, sentences: list[list[str]]) -> "Article":
        article = cls(id, topic, "", [], [])
        for tokens in filter(None, sentences):
            text, spans = join_tokens(tokens)
            article.text += " " if article.text else ""
            start = len(article.text)
            article.text += text
            article.sentences.append((start, len(article.text)))
            article.tokens += [(start + first, start + last) for first, last in spans]
        return article

    def span(self, mention: int) -> Span:
        tokens = self.mentions[mention]
        return Span(start=self.tokens[tokens[0]][0], end=self.tokens[tokens[-1]][1])

    def within_sentence(self, link: Link) -> bool:
        first, second = sorted(self.span(mention).start for mention in link)
        return not any(first < start <= second for start, _ in self.sentences)

"""Documents in, the generator's drafts of their graphs out."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from causegraph.models.drafts.draft import Draft, logit
from causegraph.models.drafts.written_links import End, WrittenLink, assemble
from causegraph.models.generator.config import GeneratorConfig, Settings
from causegraph.models.generator.network import GeneratorNetwork
from causegraph.models.generator.notation import Name, Writer
from causegraph.models.generator.prompt import answered_questions, has_types, prompt, questions_key
from causegraph.models.generator.search import Job, write
from causegraph.models.text.grounding import nearest
from causegraph.models.text.passage import Passage
from causegraph.records.graph import Document


def reads_sentences(config: GeneratorConfig, settings: Settings) -> bool:
    """Whether each sentence is also read alone. Questions are about a whole text."""
    is_plain = settings.style == "links" and not questions_key(settings.condition)
    return config.by_sentence and is_plain


def make_jobs(
    network: GeneratorNetwork,
    document: Document,
    passage: Passage,
    settings: Settings,
    types: Mapping[int, str],
) -> list[Job]:
    """Each window has its own random numbers, so a sample does not depend on its batch."""
    given = types if has_types(settings.condition) else {}
    questions = answered_questions(document, settings.condition)
    windows = passage.windows()
    if reads_sentences(network.config, settings):
        windows += [each for each in passage.sentence_windows() if each not in windows]
    return [
        Job(
            prompt(network.encode, window, settings.style, given, questions),
            Writer(window, network.notation),
            None if settings.seed is None else random.Random(f"{settings.seed} {window.tokens}"),
            network.config.persistence,
            network.config.most_doubt if settings.style == "links" else 1.0,
        )
        for window in windows
    ]


def drafts(
    network: GeneratorNetwork,
    documents: Sequence[Document],
    settings: Settings,
    types: Sequence[Mapping[int, str]],
) -> list[Draft]:
    """`types` has each document's event types, by the offset of their trigger."""
    passages = [network.segment(document.text) for document in documents]
    work = [
        make_jobs(network, document, passage, settings, typed)
        for document, passage, typed in zip(documents, passages, types, strict=True)
    ]
    write(network, [job for jobs in work for job in jobs])
    return [
        assemble(passage, _compared(jobs), "generator")
        for passage, jobs in zip(passages, work, strict=True)
    ]


def _end(name: Name) -> End:
    kind = name.kind
    return End(name.places, "participant" if kind == "participant" else "event", kind == "negated")


def _written_links(job: Job) -> Iterator[WrittenLink]:
    sentence_of, seen = job.writer.window.passage.sentence_of, set[Name]()
    ended = 0.0
    for step, doubt in zip(job.writer.steps, job.doubts, strict=False):
        cause, effect = nearest(step.cause.places, step.effect.places)
        ended = max(ended, doubt)
        signals = {
            "bias": 1.0,
            **{name: logit(math.exp(score)) for name, score in step.scores.items()},
            "doubt": logit(doubt),
            "ended": ended,
            "no link": logit(job.doubts[0]),
            "known cause": step.cause in seen,
            "known effect": step.effect in seen,
            "blocks": step.relation == "BLOCKS",
            "one sentence": sentence_of[cause.word] == sentence_of[effect.word],
            "distance": math.log(1 + abs(cause.word - effect.word)),
        }
        seen |= {step.cause, step.effect}
        yield WrittenLink(
            _end(step.cause),
            _end(step.effect),
            step.relation,
            step.mark if step.mark in ("suspected", "hypothetical") else "asserted",
            without_effect=step.mark == "without effect",
            salient=step.mark == "salient",
            weight=math.exp(step.scores["effect"]),
            signals=signals,
        )


def _is_same(a: End, b: End) -> bool:
    return any(
        ours.first <= theirs.word <= ours.last or theirs.first <= ours.word <= theirs.last
        for ours, theirs in product(a.places, b.places)
    )


def _compared(jobs: Sequence[Job]) -> list[WrittenLink]:
    """The links of one text, each with signals of what other readings of its words say of it."""
    written = [(job, list(_written_links(job))) for job in jobs]
    for job, links in written:
        window = job.writer.window
        others = [
            (other, theirs)
            for other, theirs in written
            if other is not job
            and other.writer.window.start < window.end
            and window.start < other.writer.window.end
        ]
        for link in links:
            words = [place.word for place in nearest(link.cause.places, link.effect.places)]
            rivals = [
                theirs
                for other, theirs in others
                if all(other.writer.window.start <= at < other.writer.window.end for at in words)
            ]
            theirs = [each for links_of_one in rivals for each in links_of_one]
            agreeing = [
                each.weight
                for each in theirs
                if each.relation == link.relation
                and _is_same(each.cause, link.cause)
                and _is_same(each.effect, link.effect)
            ]
            link.signals |= {
                "read alone": len(set(window.passage.sentence_of[window.start : window.end])) == 1,
                "read twice": bool(rivals),
                "written twice": bool(agreeing),
                "other's weight": max(agreeing, default=0.0),
                "other is silent": bool(rivals) and not theirs,
            }
    return [link for _, links in written for link in links]

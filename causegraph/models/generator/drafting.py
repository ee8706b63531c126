"""Documents in, the generator's drafts of their graphs out."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence

from causegraph.models.drafts.draft import Draft, logit
from causegraph.models.drafts.written_links import End, WrittenLink, assemble
from causegraph.models.generator.config import Settings
from causegraph.models.generator.network import GeneratorNetwork
from causegraph.models.generator.notation import Name, Writer
from causegraph.models.generator.prompt import answered_questions, has_types, prompt
from causegraph.models.generator.search import Job, write
from causegraph.models.text.grounding import nearest
from causegraph.models.text.passage import Passage
from causegraph.records.graph import Document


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
    return [
        Job(
            prompt(network.encode, window, settings.style, given, questions),
            Writer(window, network.notation),
            None if settings.seed is None else random.Random(f"{settings.seed} {window.tokens}"),
            # Only in this style is confidence calibrated, to weed out the doubtful edges again.
            network.config.persistence if settings.style == "links" else 0.0,
        )
        for window in passage.windows()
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
        assemble(passage, [written for job in jobs for written in _written_links(job)], "generator")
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

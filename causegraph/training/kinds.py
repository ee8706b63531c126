"""Train the kinds model, which puts events, kinds and questions in one space."""

import logging
import random
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from causegraph.errors import InputError
from causegraph.loader.codebook import codebook_text, read_codebook
from causegraph.models.backend.hub import hub_file
from causegraph.models.backend.precision import choose_device, fast_dtype
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.folder import SHIPPED_KINDS
from causegraph.models.kinds.layout import HAPPENED, IS_DETAIL, IS_EVENT, Layout, Piece
from causegraph.models.kinds.model import CATALOGUE, save_model
from causegraph.models.kinds.network import KindNetwork
from causegraph.records.graph import Graph
from causegraph.records.kinds import DIMENSIONS, KindTree
from causegraph.training.kind_labels import (
    LabelledEvent,
    LabelledQuestion,
    LabelledSentence,
    real_sentences,
    written_questions,
    written_sentences,
)
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit
from causegraph.training.metrics import prf

log = logging.getLogger(__name__)

_SCALE, _MIDDLE = 20.0, 0.5  # A cosine of the middle is as likely a match as not.
_EVENTS = 56  # In a step.
_EMPTY_SHARE = 0.1  # Of the sentences with no event, those that an epoch reads.
_SORT_SHARE = 0.5
_BARE_SHARE = (
    0.06  # Of the events, those that are also read with no sentence, as imported ones are.
)
_FORGOTTEN = 0.04  # The share of a sentence's tokens that are masked.
_DEVELOPMENT = 16  # One document in so many is held out.


@dataclass
class _Step:
    sentences: list[LabelledSentence]
    questions: list[LabelledQuestion]
    seed: int


@dataclass
class _Read:
    """What a step's texts come to. Each list of numbers has tokens, counted over all the pieces."""

    pieces: list[Piece] = field(default_factory=list)
    size: int = 0
    events: list[LabelledEvent] = field(default_factory=list)
    names: list[list[int]] = field(default_factory=list)
    triggers: list[list[int]] = field(default_factory=list)
    questions: list[list[int]] = field(default_factory=list)
    marks: list[tuple[int, int, bool]] = field(default_factory=list)

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.size += len(piece.ids)

    def counted(self, tokens: Iterable[int]) -> list[int]:
        """Tokens of the piece that is about to be added."""
        return [self.size + token for token in tokens]


def _means(rows: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    flat = torch.tensor([token for group in groups for token in group], dtype=torch.long)
    starts = torch.tensor([0, *map(len, groups)]).cumsum(0)[:-1]
    return functional.embedding_bag(flat.to(rows.device), rows, starts.to(rows.device), mode="mean")


def _ranking_loss(ours: Tensor, theirs: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
    """In each row, every right cosine should be above the middle, and every wrong one below it."""
    cosines = functional.normalize(ours) @ functional.normalize(theirs).T
    logits = _SCALE * (cosines - _MIDDLE)
    sides = (-logits).masked_fill(~right, -1e4), logits.masked_fill(~wrong, -1e4)
    return torch.stack([functional.pad(side, (1, 0)).logsumexp(1) for side in sides]).sum(0).mean()


class KindTrainer:
    def __init__(self, kinds: KindTree, base: str = Embedder.name) -> None:
        self.kinds, self.network = kinds, KindNetwork(base, len(kinds))
        local = Path(base, "tokenizer.json")
        file = local if local.is_file() else hub_file(base, local.name)
        self.layout = Layout(Tokenizer.from_file(str(file)))
        self._mask = self.layout.tokenizer.token_to_id("[MASK]") or 0
        self._columns = {id: column for column, id in enumerate(kinds)}
        self._lineage = self._table(kinds.lineages.values()).float()

    def _table(self, rows: Iterable[Iterable[str]]) -> Tensor:
        columns = [[self._columns[id] for id in row] for row in rows]
        table = torch.zeros(len(columns), len(self.kinds), dtype=torch.bool)
        table[[n for n, row in enumerate(columns) for _ in row], sum(columns, [])] = True  # noqa: RUF017
        return table

    def _with_those_above(self, table: Tensor) -> Tensor:
        return table.float() @ self._lineage > 0

    def _read(self, step: _Step) -> _Read:
        read, chance = _Read(), random.Random(step.seed)
        for sentence in step.sentences:
            for piece in self.layout.sentence(sentence.text, (0, len(sentence.text))):
                self._read_piece(read, piece, sentence)
                for token in range(1, piece.owners.count(0) - 1) if self.network.training else ():
                    if chance.random() < _FORGOTTEN:
                        piece.ids[token] = self._mask
        for question in step.questions:
            piece = self.layout.question(question.text)
            read.questions.append(read.counted(range(len(piece.ids))))
            if question.details is not None:
                details = {token for span in question.details for token in piece.tokens_in(*span)}
                firsts = (word.tokens[0] for word in piece.words)
                read.marks += [(read.size + at, IS_DETAIL, at in details) for at in firsts]
            read.add(piece)
        return read

    def _read_piece(self, read: _Read, piece: Piece, sentence: LabelledSentence) -> None:
        is_event = {word.tokens[0]: False for word in piece.words}
        for span in *sentence.unjudged, *(event.trigger for event in sentence.events):
            for token in piece.tokens_in(*span):
                is_event.pop(token, None)
        for event in sentence.events:
            if trigger := piece.tokens_in(*event.trigger):
                read.events.append(event)
                read.triggers.append(read.counted(trigger))
                name = self.layout.add_name(piece, event.name) if event.name else trigger
                read.names.append(read.counted(name))
                if event.happened is not None:
                    read.marks.append((read.size + trigger[0], HAPPENED, event.happened))
                if len(sentence.text[slice(*event.trigger)].split()) == 1:
                    is_event[trigger[0]] = bool(event.kinds)
        read.marks += [(read.size + at, IS_EVENT, value) for at, value in is_event.items()]
        read.add(piece)

    def loss(self, step: _Step) -> Tensor:
        read = self._read(step)
        device = self.network.prototypes.device
        with torch.autocast(device.type, torch.bfloat16, fast_dtype(device) == torch.bfloat16):
            vectors, marks = (each.float() for each in self.network(read.pieces))
        words, asked = _means(vectors, read.triggers), _means(vectors, read.questions)
        events = words + _means(vectors, read.names)
        own, wanted = (self._table(e.kinds for e in each) for each in (read.events, step.questions))
        above, wanted_above = self._with_those_above(own), self._with_those_above(wanted)
        # A question for a whole kind matches its members. A narrower one matches its own event.
        is_whole = torch.tensor([each.details == [] for each in step.questions])[:, None]
        is_member = wanted.float() @ above.float().T > 0
        is_own = torch.tensor([[q.text == e.sort for e in read.events] for q in step.questions])
        is_apart = ~(is_member | is_own | (wanted_above.float() @ own.float().T > 0))
        # An event is of the kinds above its own too, but a written question asks for its own alone.
        is_written = torch.tensor([each.details is not None for each in step.questions])[:, None]
        prototypes = self.network.prototypes
        terms = [
            (1.0, events, prototypes, own, ~above),
            (0.5, words, prototypes, own, ~above),
            (0.7, asked, prototypes, wanted, ~torch.where(is_written, wanted, wanted_above)),
            (0.5, asked, events, is_own | (is_whole & is_member), is_apart),
        ]
        total = sum(
            weight * _ranking_loss(ours, theirs, right.to(ours.device), wrong.to(ours.device))
            for weight, ours, theirs, right, wrong in terms
        )
        tokens, sorts, values = torch.tensor(read.marks, device=marks.device).T
        errors = functional.binary_cross_entropy_with_logits(
            marks[tokens, sorts], values.float(), reduction="none"
        )
        weights = torch.tensor([0.5, 1.0, 0.5], device=marks.device)[sorts]
        return total + (errors * weights).sum() / len(read.events)

    @torch.no_grad()
    def begin(self, questions: Mapping[str, Sequence[LabelledQuestion]]) -> None:
        """Start from the base model's own space, and each kind from its questions' mean in it."""
        means = []
        for own in questions.values():
            read = self._read(_Step([], [each for each in own if not each.details], 0))
            means.append(_means(self.network.states(read.pieces), read.questions))
        centre = (every := torch.cat(means)).mean(0)
        axes = torch.linalg.svd(every - centre).Vh[:DIMENSIONS]
        self.network.project.weight[: len(axes)] = axes
        self.network.project.bias.copy_(-self.network.project.weight @ centre)
        for id, own_means in zip(questions, means, strict=True):
            vector = functional.normalize(self.network.project(own_means)).mean(0)
            self.network.prototypes[self._columns[id]] = functional.normalize(vector, dim=0)
        self.network.mark.bias.copy_(torch.tensor([-2.5, 1.5, -2.0]))

    @torch.no_grad()
    def score(self, sentences: Sequence[LabelledSentence], least: float) -> dict[str, float]:
        """Of the narrowest kinds of the sentences' events."""
        counts = torch.zeros(3)
        for at in range(0, len(sentences), 50):
            read = self._read(_Step(list(sentences[at : at + 50]), [], 0))
            if read.events:
                vectors, _ = self.network(read.pieces)
                events = _means(vectors, read.triggers) + _means(vectors, read.names)
                prototypes = functional.normalize(self.network.prototypes)
                ours = (functional.normalize(events) @ prototypes.T >= least).cpu()
                theirs = self._table(event.kinds for event in read.events)
                ours, theirs = (
                    each & ~(each.float() @ (self._lineage - torch.eye(len(self.kinds))) > 0)
                    for each in (ours, theirs)
                )
                counts += torch.stack([(ours & theirs).sum(), ours.sum(), theirs.sum()])
        right, found, wanted = map(int, counts)
        return prf(right, found, right, wanted)

    def save(self, folder: Path, sample: Sequence[LabelledSentence]) -> None:
        graph = self.network.to_onnx(self._read(_Step(list(sample), [], 0)).pieces)
        prototypes = functional.normalize(self.network.prototypes).numpy()
        save_model(folder, graph.SerializeToString(), self.layout.tokenizer, prototypes)
        (folder / CATALOGUE).write_text(codebook_text(self.kinds.values()), "utf-8")


def _steps(
    sentences: Sequence[LabelledSentence],
    questions: Sequence[LabelledQuestion],
    chance: random.Random,
) -> Iterator[_Step]:
    """Each question is read once, beside an event of its kind while there is one."""
    drawn = [each for each in sentences if each.events or chance.random() < _EMPTY_SHARE]
    drawn += [
        LabelledSentence(event.name, [replace(event, trigger=whole, happened=None)], [whole])
        for each in sentences
        for event in each.events
        if event.name and (whole := (0, len(event.name))) and chance.random() < _BARE_SHARE
    ]
    waiting: dict[str, list[LabelledQuestion]] = {}
    for question in chance.sample(questions, len(questions)):
        waiting.setdefault(question.kinds[0], []).append(question)
    steps, events = [_Step([], [], 0)], 0
    for sentence in chance.sample(drawn, len(drawn)):
        if events >= _EVENTS:
            steps.append(_Step([], [], chance.getrandbits(32)))
            events = 0
        steps[-1].sentences.append(sentence)
        for event in sentence.events:
            events += 1
            if event.sort and chance.random() < _SORT_SHARE:
                steps[-1].questions.append(LabelledQuestion(event.sort, event.kinds))
            elif event.kinds and waiting.get(kind := chance.choice(event.kinds)):
                steps[-1].questions.append(waiting[kind].pop())
    for own in waiting.values():
        for question in own:
            chance.choice(steps).questions.append(question)
    return (step for step in steps if step.questions and any(s.events for s in step.sentences))


def is_held_out(sentence: LabelledSentence) -> bool:
    return bool(sentence.document) and zlib.crc32(sentence.document.encode()) % _DEVELOPMENT == 0


def train_kinds(
    trainer: KindTrainer,
    sentences: Iterable[LabelledSentence],
    questions: Mapping[str, Sequence[LabelledQuestion]],
    output: Path,
    schedule: Schedule,
) -> dict[str, float]:
    """Labels that name a kind which the trainer lacks are left out, so a field can be held out."""
    known = [s for s in sentences if all(k in trainer.kinds for e in s.events for k in e.kinds)]
    taught = [sentence for sentence in known if not is_held_out(sentence)]
    development = [
        replace(sentence, events=[event for event in sentence.events if event.name])
        for sentence in filter(is_held_out, known)
    ]
    asked = {
        id: [LabelledQuestion(kind.name, [id], [])]
        + [each for each in questions.get(id, ()) if trainer.kinds.keys() >= set(each.kinds)]
        for id, kind in trainer.kinds.items()
    }
    if not trainer.network.prototypes.any():
        trainer.begin(asked)
    every = [question for own in asked.values() for question in own]
    every += [LabelledQuestion(k.description, [id], []) for id, k in trainer.kinds.items()]
    fit(
        trainer.network,
        lambda chance: list(_steps(taught, every, chance)),
        trainer.loss,
        schedule,
        Checkpoint(output / "checkpoint.pt", fingerprint(taught, every, schedule)),
        lambda: f"development F1 {trainer.score(development, _MIDDLE)['f1']}",
    )
    trainer.save(output, random.Random(0).sample(taught, min(len(taught), 200)))
    return trainer.score(development, _MIDDLE)


def train_on_labels(
    graphs: Iterable[Graph],
    labels: Path,
    catalogue: Path | None,
    without: Sequence[str],
    output: Path,
    epochs: int,
    device: str,
    seed: int,
) -> dict[str, float]:
    every = KindTree(read_codebook(catalogue or SHIPPED_KINDS / CATALOGUE, "catalogue"))
    for unknown in set(without) - every.keys():
        raise InputError(f"The catalogue has no kind {unknown}. Give a kind's id.")
    left_out = every.family(without)
    trainer = KindTrainer(KindTree(kind for id, kind in every.items() if id not in left_out))
    trainer.network.to(choose_device(device))
    if not (sentences := [*real_sentences(labels, graphs), *written_sentences(labels)]):
        raise InputError(
            f"{labels} has no labels for these graphs. labels/README.md has their form."
        )
    schedule = Schedule(epochs, 1.5e-4, 1e-3, seed)
    return train_kinds(trainer, sentences, written_questions(labels), output, schedule)

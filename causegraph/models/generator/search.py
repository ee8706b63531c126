"""Have a network write the graphs of many windows at once, held to the notation."""

import logging
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import torch

from causegraph.errors import ModelError
from causegraph.models.backend.padding import by_size
from causegraph.models.generator.network import Continuation, GeneratorNetwork
from causegraph.models.generator.notation import Writer

log = logging.getLogger(__name__)

_CPU_BATCH_TOKENS = 8192
_GPU_BATCH_TOKENS = 32768
_FINISHED_SHARE = 0.2  # Dropping finished rows copies the cache, so it waits for this many.
_NUCLEUS, _TEMPERATURE = 0.9, 0.95  # The paper's.


@dataclass
class Job:
    """One window to write. With a `chance`, tokens are sampled; else the likeliest is taken.

    `doubts` has, for each edge, the probability that the graph should have ended before it. If the
    first is above `most_doubt`, no edge is written, whatever the `persistence`.
    """

    prompt: list[int]
    writer: Writer
    chance: random.Random | None = None
    persistence: float = 0.0
    most_doubt: float = 1.0
    doubts: list[float] = field(default_factory=list)

    def restart(self) -> None:
        self.writer, self.doubts = Writer(self.writer.window, self.writer.notation), []

    def choose(self, scores: list[float]) -> int:
        """Write one of the allowed tokens, given their scores."""
        allowed, end = self.writer.allowed, self.writer.notation.end
        top = max(scores)
        total = top + math.log(sum(math.exp(score - top) for score in scores))
        logs = {token: score - total for token, score in zip(allowed, scores, strict=True)}
        leaning = dict(logs)
        if end in logs:
            self.doubts.append(math.exp(logs[end]))
            leaning[end] -= self.persistence
            if not self.writer.steps and self.doubts[0] > self.most_doubt:
                leaning = {end: 0.0}
        ranked = sorted(leaning, key=lambda token: -leaning[token])
        token = ranked[0]
        if self.chance:
            weights = [math.exp(leaning[each] / _TEMPERATURE) for each in ranked]
            sums = list(accumulate(weights))
            kept = 1 + sum(so_far < _NUCLEUS * sums[-1] for so_far in sums)
            token = self.chance.choices(ranked[:kept], weights[:kept])[0]
        self.writer.write(token, logs[token])
        return token


@torch.inference_mode()
def _write_batch(network: GeneratorNetwork, jobs: list[Job]) -> None:
    """A graph is cut off at about twice its text's length, or at the model's own limit."""
    continuation = Continuation(network, [job.prompt for job in jobs])
    room = network.room(max(len(job.prompt) for job in jobs))
    for written in range(room):
        live = [
            row
            for row, job in enumerate(jobs)
            if job.writer.allowed and written < 2 * job.writer.window.size + 40
        ]
        if not live:
            break
        if written and len(live) <= len(jobs) * (1 - _FINISHED_SHARE):
            continuation.keep(live)
            jobs, live = [jobs[row] for row in live], list(range(len(live)))
        tokens = sorted({token for row in live for token in jobs[row].writer.allowed})
        column = {token: at for at, token in enumerate(tokens)}
        scores, chosen = continuation.scores(tokens).cpu().numpy(), [0] * len(jobs)
        for row in live:
            own = scores[row, [column[token] for token in jobs[row].writer.allowed]]
            chosen[row] = jobs[row].choose(own.tolist())
        continuation.append(chosen)


def write(network: GeneratorNetwork, jobs: Sequence[Job]) -> None:
    """Do the jobs in batches of like length, which shrink if the device runs out of memory."""
    budget = _CPU_BATCH_TOKENS if network.device.type == "cpu" else _GPU_BATCH_TOKENS
    waiting = list(by_size(jobs, lambda job: len(job.prompt), budget))
    while waiting:
        batch = waiting.pop()
        states = [job.chance.getstate() if job.chance else None for job in batch]
        try:
            _write_batch(network, batch)
            continue
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise ModelError(
                    "The device has too little free memory for the generator. "
                    "Close other programs that use it, or use `device` cpu."
                ) from None
        torch.cuda.empty_cache()
        for job, state in zip(batch, states, strict=True):
            job.restart()
            if job.chance and state:
                job.chance.setstate(state)
        budget = min(budget, len(batch) * len(batch[-1].prompt)) // 2
        log.info(f"Out of memory; going on in batches of {budget} tokens.")
        left = [job for each in (*waiting, batch) for job in each]
        waiting = list(by_size(left, lambda job: len(job.prompt), budget))

"""The seeded, resumable training loop that every trainer shares."""

import hashlib
import logging
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from causegraph.errors import ModelError

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass
class Schedule:
    """Learning rates rise over the first tenth of training, then fall in a line to zero."""

    epochs: int
    encoder_rate: float
    head_rate: float
    seed: int = 0


@dataclass
class Checkpoint:
    """Where a run is saved after each epoch. `recipe` names its data and settings."""

    path: Path
    recipe: str


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fit(
    model: nn.Module,
    batches: Callable[[random.Random], Sequence[T]],
    loss: Callable[[T], Tensor],
    schedule: Schedule,
    checkpoint: Checkpoint | None = None,
    report: Callable[[], str] = str,
) -> None:
    """Train `model`. A run resumed from its checkpoint ends as an unbroken one would."""
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    encoder = [weight for name, weight in trained.items() if name.startswith("encoder.")]
    heads = [weight for name, weight in trained.items() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": encoder}, {"params": heads}], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    rates = schedule.encoder_rate, schedule.head_rate
    done = _resume(checkpoint, model, optimiser) if checkpoint else 0
    for epoch in range(done, schedule.epochs):
        began, total = time.monotonic(), 0.0
        chance = random.Random(f"{schedule.seed} {epoch}")
        torch.manual_seed(chance.getrandbits(32))
        steps = list(batches(chance))
        chance.shuffle(steps)
        model.train()
        for step, batch in enumerate(steps):
            progress = (epoch + (step + 0.5) / len(steps)) / schedule.epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / 0.1, (1 - progress) / 0.9)
            value = loss(batch)
            torch.autograd.backward(value)
            nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            total += value.item() / len(steps)
        model.eval()
        if checkpoint:
            state = {"weights": trained, "optimiser": optimiser.state_dict(), "epochs": epoch + 1}
            checkpoint.path.parent.mkdir(parents=True, exist_ok=True)
            partial = checkpoint.path.with_suffix(".partial")
            torch.save(state | {"recipe": checkpoint.recipe}, partial)
            partial.replace(checkpoint.path)
        seconds = time.monotonic() - began
        log.info(
            f"epoch {epoch + 1}/{schedule.epochs}: loss {total:.3f}, {seconds:.0f} s {report()}"
        )
    model.eval()


def _resume(checkpoint: Checkpoint, model: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    if not checkpoint.path.exists():
        return 0
    state = torch.load(checkpoint.path, map_location="cpu")
    if state["recipe"] != checkpoint.recipe:
        raise ModelError(
            f"{checkpoint.path} is from a run with other data or settings. "
            "Repeat that run's command to resume it, or choose another `output` folder."
        )
    model.load_state_dict(state["weights"], strict=False)
    optimiser.load_state_dict(state["optimiser"])
    log.info(f"resuming after epoch {state['epochs']}")
    return int(state["epochs"])

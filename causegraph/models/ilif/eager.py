"""Run the network in PyTorch: on a GPU, in training, or for a precision other than int8."""

from collections.abc import Iterable, Iterator, Sequence

import torch

from causegraph.models.backend.padding import by_size
from causegraph.models.ilif.batch import Batch, tensors
from causegraph.models.ilif.inputs import Arrays
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.ilif.runner import Stage, T
from causegraph.models.ilif.stages import Stages, Tensors
from causegraph.models.text.passage import Window

_GPU_BATCH_TOKENS = 2048
_CPU_BATCH_TOKENS = 768  # A larger batch is slower on a CPU, and takes far more memory.


class EagerNetwork:
    """A `Runner`. For training, it can hide a share of the tokens, `masked`."""

    workers = 1

    def __init__(self, network: IlifNetwork, masked: float = 0) -> None:
        self.network, self.config, self.segment = network, network.config, network.encoder.segment
        self._stages, self._masked = Stages(network), masked
        self.device = next(network.parameters()).device

    def groups(self, work: Sequence[tuple[Window, T]]) -> Iterable[list[tuple[Window, T]]]:
        budget = _CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS
        return by_size(work, lambda item: item[0].size + 2, budget)

    @torch.inference_mode()
    def run(self, stage: Stage, inputs: Arrays) -> Arrays:
        """It raises `MemoryError` if the device has no room for these inputs."""
        try:
            answers = self._answers(stage, tensors(inputs, self.device))
            return {name: tensor.detach().cpu().numpy() for name, tensor in answers.items()}
        except torch.OutOfMemoryError:
            pass  # Its traceback holds the tensors, so they can be freed only after this.
        torch.cuda.empty_cache()
        raise MemoryError

    def _answers(self, stage: Stage, inputs: Tensors) -> Tensors:
        if stage != "windows":
            return getattr(self._stages, stage)(**inputs)
        batch, encoder = Batch(**inputs), self.network.encoder
        if self._masked:
            batch = batch.masked(self._masked, encoder.tokenizer.mask_token_id)
        return self._stages.windows(encoder(batch), batch)


def window_batches(
    network: IlifNetwork, work: Sequence[tuple[Window, T]]
) -> Iterator[tuple[Batch, list[tuple[Window, T]]]]:
    """Batches sized for inference on the network's device, each with its part of `work`."""
    runner, tokenizer = EagerNetwork(network), network.encoder.tokenizer
    for group in runner.groups(work):
        yield Batch.of([window for window, _ in group], tokenizer, runner.device), group

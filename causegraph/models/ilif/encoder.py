"""The contextual text encoder: a frozen base model with low-rank adapters."""

from contextlib import AbstractContextManager
from copy import copy

import torch
from torch import Tensor, nn
from transformers import AutoModel

from causegraph.models.backend.adapter import Adapter, merge_adapters
from causegraph.models.backend.eight_bits import quickened
from causegraph.models.backend.pretrained import load_pretrained, load_tokenizer
from causegraph.models.ilif.batch import Batch, Encoding, pooling
from causegraph.models.ilif.layers import Dropout
from causegraph.models.text.passage import Segmenter

# A sample of text, on which the size of each layer's input is measured.
PROBE = (
    "The pump failed at 4 a.m., so the tank overflowed. Nobody heard the alarm, because it had "
    "been switched off in March. Officials said that a new wall kept the water from the town."
)


class Encoder(nn.Module):
    """A BERT-like model with adapters on its top `layers`. `rank` 0 tunes it in full.

    With a `depth`, the model's layers above that many are left out.
    """

    def __init__(
        self,
        name: str,
        rank: int,
        layers: int,
        revision: str | None = None,
        depth: int | None = None,
    ) -> None:
        super().__init__()
        self.model = load_pretrained(
            AutoModel.from_pretrained,
            name,
            revision,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            add_pooling_layer=False,
            dtype=torch.float32,
            **({"num_hidden_layers": depth} if depth else {}),
        )
        self.tokenizer = load_tokenizer(name, revision)
        self.segment = Segmenter(self.tokenizer)
        self.width: int = self.model.config.hidden_size
        self.depth: int = self.model.config.num_hidden_layers
        self.heads: int = self.model.config.num_attention_heads
        self.model.requires_grad_(rank == 0)
        for name, module in list(self.model.named_modules()):
            if isinstance(module, nn.Dropout):
                self.model.set_submodule(name, Dropout(module.p))
        for layer in self.model.encoder.layer[-layers:] if rank else []:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, Adapter(module, rank))

    def keep_attention(self, layers: int) -> None:
        """Give the attention of the top `layers` alone. The others can use a faster kernel."""
        fused = copy(self.model.config)
        fused._attn_implementation = "sdpa"
        for layer in self.model.encoder.layer[: max(self.depth - layers, 0)]:
            if attention := getattr(layer.attention, "self", None):
                attention.config = fused

    def merge(self) -> None:
        merge_adapters(self.model)

    def read_sample(self) -> None:
        self.model.eval()(self.tokenizer(PROBE, return_tensors="pt").input_ids)

    def quickened(self) -> AbstractContextManager[None]:
        return quickened(self.model, self.read_sample)

    def forward(self, batch: Batch) -> Encoding:
        out = self.model(
            input_ids=batch.ids,
            attention_mask=batch.token_mask,
            output_hidden_states=True,
            output_attentions=True,
        )
        return Encoding(out.hidden_states, out.attentions, pooling(batch))

    def resume(self, batch: Batch, hidden: Tensor, layers: int) -> Encoding:
        """Run only the top `layers`, from the `hidden` states of an earlier pass."""
        padding = (1 - batch.token_mask[:, None, None].to(hidden.dtype)) * -1e4
        for layer in self.model.encoder.layer[-layers:]:
            hidden = layer(hidden, padding)
        return Encoding((hidden,), (), pooling(batch))

"""The contextual text encoder: a frozen base model with low-rank adapters."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from causegraph.models.adapter import Adapter, merge_adapters
from causegraph.models.batch import Batch
from causegraph.models.layers import Dropout
from causegraph.models.passage import Segmenter
from causegraph.models.precision import PROBE, narrow
from causegraph.models.pretrained import load_pretrained, load_tokenizer


@dataclass
class Encoding:
    """`layers` has a [windows, tokens, width] for each depth; `attention` likewise, per head."""

    layers: tuple[Tensor, ...]
    attention: tuple[Tensor, ...]
    pooling: Tensor

    def words(self, depth: int = -1) -> Tensor:
        """Each word's vector at a depth: the mean of its tokens'."""
        return self.pooling @ self.layers[depth].float()


class Encoder(nn.Module):
    """A BERT-like model with adapters on its top `layers`. `rank` 0 tunes it in full."""

    def __init__(self, name: str, rank: int, layers: int) -> None:
        from transformers import AutoModel

        super().__init__()
        self.model = load_pretrained(
            AutoModel.from_pretrained,
            name,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            add_pooling_layer=False,
            dtype=torch.float32,
        )
        self.tokenizer = load_tokenizer(name)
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

    def merge(self) -> None:
        merge_adapters(self.model)

    def narrow(self, device: torch.device, precision: str = "auto") -> None:
        probe = self.tokenizer(PROBE, return_tensors="pt").input_ids
        narrow(self.model, device, lambda: self.model(probe), precision)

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


def pooling(batch: Batch) -> Tensor:
    place = torch.arange(batch.ids.shape[1], device=batch.ids.device) - batch.first[..., None]
    inside = (place >= 0) & (place < batch.length[..., None])
    return inside / batch.length[..., None].clamp(min=1)

"""Any Hugging Face causal or encoder-decoder model, behind one way of scoring next tokens."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedModel
from transformers.activations import NewGELUActivation
from transformers.modeling_outputs import BaseModelOutput
from transformers.pytorch_utils import Conv1D

from causegraph.errors import ModelError
from causegraph.models.backend.adapter import Adapter, merge_adapters
from causegraph.models.backend.hub import revision_of
from causegraph.models.backend.padding import pad
from causegraph.models.backend.precision import choose_device, narrow
from causegraph.models.backend.pretrained import load_pretrained, load_tokenizer
from causegraph.models.backend.trained_weights import with_weights
from causegraph.models.folder import generator_config
from causegraph.models.generator.config import GeneratorConfig
from causegraph.models.generator.notation import Notation
from causegraph.models.text.passage import Segmenter

Rows = Sequence[Sequence[int]]

_USUAL_SPREAD = 0.05  # Of a layer's weights. T5's differ from it, and each other, many times over.


class Shortlist(nn.Module):
    """An output layer that scores only `tokens`, which are a few hundred of the vocabulary."""

    def __init__(self, head: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = head.weight, head.bias
        self.tokens = torch.zeros(1, dtype=torch.long)

    def forward(self, x: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias[self.tokens]
        scores = nn.functional.linear(x, self.weight[self.tokens], bias)
        return x.new_zeros(*x.shape[:-1], len(self.weight)).index_copy_(-1, self.tokens, scores)


def _as_linear(layer: Conv1D) -> nn.Linear:
    """GPT-2 keeps its linear layers transposed, in a class of their own."""
    linear = nn.Linear(*layer.weight.shape)
    linear.weight.data, linear.bias.data = layer.weight.data.T.contiguous(), layer.bias.data
    return linear


class GeneratorNetwork(nn.Module):
    """A language model with adapters on all its layers, or trained in full if `rank` is 0."""

    def __init__(self, config: GeneratorConfig) -> None:
        super().__init__()
        self.config = config
        config.base_revision = revision_of(config.base, config.base_revision)
        base = config.base, config.base_revision
        settings = load_pretrained(AutoConfig.from_pretrained, *base)
        self.has_encoder: bool = settings.is_encoder_decoder
        self.positions: int = getattr(settings, "max_position_embeddings", None) or 4096
        auto: Any = AutoModelForSeq2SeqLM if self.has_encoder else AutoModelForCausalLM
        self.model = load_pretrained(auto.from_pretrained, *base, dtype=torch.float32)
        self.tokenizer = load_tokenizer(*base)
        if self.tokenizer.eos_token_id is None:
            raise ModelError(
                f"{config.base} does not write text. "
                "Give a causal or encoder-decoder model, such as gpt2 or google/flan-t5-base."
            )
        self.segment = Segmenter(self.tokenizer)
        self.notation = Notation(self.encode, self.tokenizer.eos_token_id)
        self._cue = [self.notation.end] if self.has_encoder else self.encode(" [GEN]")
        self.model.set_output_embeddings(Shortlist(self.model.get_output_embeddings()))
        for name, module in list(self.model.named_modules()):
            if isinstance(module, Conv1D):
                self.model.set_submodule(name, _as_linear(module))
            elif isinstance(module, NewGELUActivation):  # The same function, in one pass.
                self.model.set_submodule(name, nn.GELU("tanh"))
        self.model.requires_grad_(config.rank == 0)
        for name, module in list(self.model.named_modules()) if config.rank else []:
            if isinstance(module, nn.Linear):
                gain = max(1.0, float(module.weight.std()) / _USUAL_SPREAD)
                self.model.set_submodule(name, Adapter(module, config.rank, gain))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def train(self, mode: bool = True) -> Self:
        """Adapters are too small to need dropout, which is slow on a CPU."""
        return super().train(mode and not self.config.rank)

    def to_device(self, device: str) -> Self:
        """Move there, with the frozen weights in the fastest precision."""
        narrow(self.to(choose_device(device)).model)
        return self

    def for_inference(self, device: str = "auto") -> Self:
        """It cannot be trained or saved after this."""
        merge_adapters(self.model)
        if choose_device(device).type == "cpu":  # The fused kernel is far slower on one new token.
            for part in self.model.modules():
                if isinstance(part, PreTrainedModel):
                    part.set_attn_implementation("eager")
        return self.requires_grad_(False).to_device(device).eval()

    def room(self, prompt: int) -> int:
        """How many tokens can be written after a prompt of this length."""
        return self.positions - (1 if self.has_encoder else prompt + len(self._cue))

    def _opening(self, prompts: Rows) -> tuple[Tensor, Tensor]:
        """The prompts as the model expects them, and their mask. They all end in one column."""
        rows = [[*row, *self._cue] for row in prompts]
        if self.has_encoder:
            return pad(rows, 0, self.device), pad([[1] * len(r) for r in rows], 0, self.device)
        ids = pad([row[::-1] for row in rows], -1, self.device).flip(1)
        return ids.clamp(min=0), (ids >= 0).long()

    def _start(self, count: int) -> Tensor:
        start = self.model.config.decoder_start_token_id
        return torch.full((count, 1), start, device=self.device)

    def _scores(self, tokens: Sequence[int], **inputs: Any) -> tuple[Tensor, Any]:
        head = self.model.get_output_embeddings()
        head.tokens = torch.tensor(tokens, device=self.device)
        if not self.has_encoder:
            places = (inputs["attention_mask"].cumsum(1) - 1).clamp(0, self.positions - 1)
            inputs["position_ids"] = places[:, -inputs["input_ids"].shape[1] :]
        out = self.model(**inputs)
        return out.logits[..., head.tokens].float(), out.cache

    def forward(self, prompts: Rows, targets: Rows, tokens: Sequence[int]) -> Tensor:
        """The scores of `tokens` at each place in the targets: [rows, places, tokens]."""
        (ids, mask), given = self._opening(prompts), pad(targets, 0, self.device)[:, :-1]
        if self.has_encoder:
            inputs = {"decoder_input_ids": torch.cat([self._start(len(ids)), given], 1)}
        else:
            ids, mask = torch.cat([ids, given], 1), torch.cat([mask, torch.ones_like(given)], 1)
            inputs = {"logits_to_keep": given.shape[1] + 1}  # type: ignore[dict-item]
        scores, _ = self._scores(
            tokens, input_ids=ids, attention_mask=mask, use_cache=False, **inputs
        )
        return scores[:, -given.shape[1] - 1 :]


class Continuation:
    """A batch of prompts that are continued a token at a time."""

    def __init__(self, network: GeneratorNetwork, prompts: Rows) -> None:
        self.network, self.cache = network, None
        self.ids, self.mask = network._opening(prompts)
        if network.has_encoder:
            self.read = network.model.get_encoder()(self.ids, self.mask).last_hidden_state
            self.ids = network._start(len(prompts))

    def scores(self, tokens: Sequence[int]) -> Tensor:
        """How each of `tokens` scores as the next: [rows, tokens]."""
        inputs: dict[str, Any] = {"input_ids": self.ids, "logits_to_keep": 1}
        if self.network.has_encoder:
            inputs = {"decoder_input_ids": self.ids, "encoder_outputs": BaseModelOutput(self.read)}
        scores, self.cache = self.network._scores(
            tokens, attention_mask=self.mask, cache=self.cache, use_cache=True, **inputs
        )
        return scores[:, -1]

    def append(self, tokens: Sequence[int]) -> None:
        self.ids = torch.tensor(tokens, device=self.mask.device)[:, None]
        if not self.network.has_encoder:
            self.mask = torch.cat([self.mask, torch.ones_like(self.ids)], 1)

    def keep(self, rows: Sequence[int]) -> None:
        """Go on with these rows alone."""
        index = torch.tensor(rows, device=self.mask.device)
        assert self.cache
        self.cache.batch_select_indices(index)
        self.ids, self.mask = self.ids[index], self.mask[index]
        if self.network.has_encoder:
            self.read = self.read[index]


def load_generator(folder: Path) -> GeneratorNetwork:
    return with_weights(GeneratorNetwork(generator_config(folder)), folder)

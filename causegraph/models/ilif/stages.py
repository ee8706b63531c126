"""The network's work in reading, as functions from named tensors to named tensors.

PyTorch runs them as they are, and `compiler.py` traces them for ONNX Runtime. So they must not
branch on a tensor's values or turn its sizes into Python's numbers.
"""

import torch
from torch import Tensor, nn

from causegraph.models.ilif.actors import actor_features, sure_spans
from causegraph.models.ilif.batch import Batch, Encoding
from causegraph.models.ilif.document import OutlineBatch, Verdict
from causegraph.models.ilif.layers import pick
from causegraph.models.ilif.linker import Links
from causegraph.models.ilif.namer import Choices
from causegraph.models.ilif.network import EVENT, NOT_A_NODE, PARTICIPANT, IlifNetwork
from causegraph.models.ilif.rounds import cause_probability

Tensors = dict[str, Tensor]


def _pair_answers(link: Tensor, logits: Links | Verdict) -> Tensor:
    """At [texts, cause, effect], the probabilities of an `answers.Pair`, in its order."""
    dismissed = link * 0 - 1e4 if logits.dismissed is None else logits.dismissed
    flags = logits.path, logits.same, logits.blocks, logits.without_effect, dismissed
    chances = torch.stack([link, link.mT], -1), torch.stack(flags, -1).sigmoid()
    return torch.cat([*chances, logits.modality.softmax(-1), logits.subrelation.softmax(-1)], -1)


class Stages(nn.Module):
    def __init__(self, network: IlifNetwork) -> None:
        super().__init__()
        self.network = network

    def windows(self, encoding: Encoding, batch: Batch) -> Tensors:
        """All that the heads say of each window's words, events and pairs of events."""
        network = self.network
        output = network.heads(encoding, batch)
        node, links = pick(output.node, output.events.index), output.links
        answers = {
            "events": output.events.index,
            "is_event": output.events.mask,
            "likely": 1 - node.softmax(-1)[..., NOT_A_NODE],
            "participant": (node[..., PARTICIPANT] - node[..., EVENT]).sigmoid(),
            "negated": output.negated.sigmoid(),
            "phrase": output.phrase.argmax(-1),
            "pairs": _pair_answers(cause_probability(links.rounds.logits[-1]), links),
        }
        if network.config.types:
            types = network.event_type(network.type_features(encoding)).softmax(-1)[..., 1:]
            answers["type_likely"], answers["type"] = types.max(-1)
        if part := output.part:
            assert network.namer and network.actors
            answers |= {
                "roles": torch.cat([part.role.softmax(-1), part.stated.sigmoid()[..., None]], -1),
                "names_node": part.names_node.sigmoid(),
                "meaning": output.vectors,
                "wording": encoding.words(0),
                "name_words": network.namer.word(output.vectors),
                "actor_words": network.actors.word(actor_features(encoding)),
            }
        return answers

    def actors(self, words: Tensor, sentences: Tensor, rows: Tensor, triggers: Tensor) -> Tensors:
        assert self.network.actors
        return {"spans": sure_spans(self.network.actors(words, sentences, rows, triggers))}

    def name_choices(self, **places: Tensor) -> Tensors:
        """It takes what `actors` does, and gives the fields of `Choices` that are new."""
        assert self.network.namer
        choices = vars(self.network.namer.choices(**places))
        return {name: tensor for name, tensor in choices.items() if name not in places}

    def name_step(self, before: Tensor, last: Tensor, memory: Tensor, **choices: Tensor) -> Tensors:
        assert self.network.namer
        logits, memory = self.network.namer.step(Choices(**choices), before, last, memory)
        return {"gains": logits.log_softmax(-1), "next_memory": memory}

    def document(self, **outline: Tensor) -> Tensors:
        """For one outline: each event's roles, then `stated` and `real`; and the pairs' answers."""
        assert self.network.document
        batch = OutlineBatch(**{name: tensor[None] for name, tensor in outline.items()})
        verdict = self.network.document(batch)[-1]
        flags = torch.stack([verdict.stated, verdict.real], -1).sigmoid()
        return {
            "events": torch.cat([verdict.role.softmax(-1), flags], -1)[0],
            "pairs": _pair_answers(verdict.link.sigmoid(), verdict)[0],
        }

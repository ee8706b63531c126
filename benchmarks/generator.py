"""Time the generator against one-at-a-time float32 `generate` of the same model and adapters.

usage: python benchmarks/generator.py PATH... [--device cuda]

The baseline gets the same prompts, and writes exactly as many tokens for each as the generator did.
"""

import argparse
import resource
import time

import torch

from causegraph.loader.files import read_documents
from causegraph.models import folder
from causegraph.models.backend.adapter import merge_adapters
from causegraph.models.backend.precision import choose_device
from causegraph.models.generator.config import Settings
from causegraph.models.generator.drafting import make_jobs
from causegraph.models.generator.network import load_generator
from causegraph.models.generator.search import Job, write


def main(paths: list[str], device: str) -> None:
    documents = list(read_documents(paths))
    network = load_generator(folder.SHIPPED_GENERATOR).for_inference(device)
    lengths: dict[int, int] = {}

    class Counted(Job):
        def choose(self, scores: list[float]) -> int:
            lengths[id(self)] = lengths.get(id(self), 0) + 1
            return super().choose(scores)

    began = time.perf_counter()
    jobs = [
        Counted(**vars(job))
        for each in documents
        for job in make_jobs(network, each, network.segment(each.text), Settings(), {})
    ]
    write(network, jobs)
    ours = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

    plain = load_generator(folder.SHIPPED_GENERATOR)
    merge_adapters(plain.model)
    shortlist = plain.model.get_output_embeddings()
    head = torch.nn.Linear(*shortlist.weight.shape[::-1], bias=False)
    head.weight = shortlist.weight
    plain.model.set_output_embeddings(head)
    model = plain.model.to(choose_device(device)).eval()
    began = time.perf_counter()
    for job in jobs:
        ids = torch.tensor([[*job.prompt, plain.notation.end]], device=model.device)
        if length := lengths.get(id(job)):
            model.generate(ids, min_new_tokens=length, max_new_tokens=length, do_sample=False)
    theirs = time.perf_counter() - began

    words = sum(len(each.text.split()) for each in documents)
    print(f"{words} words in {len(jobs)} windows, {sum(lengths.values())} tokens written")
    print(f"generator: {ours:.1f} s on {network.device}, peak {peak:.1f} GB (on Linux)")
    print(f"generate:  {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--device", default="auto")
    main(**vars(parser.parse_args()))

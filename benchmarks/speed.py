"""Time the extractor against one float32 pass of BERT-base over the same documents.

usage: python benchmarks/speed.py PATH...
"""

import sys
import time
from collections.abc import Callable

import torch
from transformers import AutoModel, AutoTokenizer

from causegraph import Extractor
from causegraph.loader.files import read_documents
from causegraph.models.batch import by_size

BERT = "google-bert/bert-base-uncased"


def words_a_second(work: Callable[[], object], words: int) -> int:
    began = time.perf_counter()
    work()
    return round(words / (time.perf_counter() - began))


def main(paths: list[str]) -> None:
    documents = list(read_documents(paths))
    words = sum(len(document.text.split()) for document in documents)
    extractor = Extractor()
    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)

    @torch.inference_mode()
    def bert_pass(texts: list[str]) -> None:
        pieces = tokenizer(texts, truncation=True, max_length=256, return_overflowing_tokens=True)
        for group in by_size(pieces["input_ids"], len, 2048):
            bert(**tokenizer.pad({"input_ids": group}, return_tensors="pt"))

    extractor(documents[:1])
    bert_pass([documents[0].text])
    print(f"{len(documents)} documents, {words} words; words a second:")
    print("extractor", words_a_second(lambda: list(extractor.extract(documents)), words))
    print("BERT-base", words_a_second(lambda: bert_pass([d.text for d in documents]), words))


if __name__ == "__main__":
    main(sys.argv[1:])

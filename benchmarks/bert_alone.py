"""The baseline of `ingest`: BERT-base in float32 over a JSON Lines file's texts, and no more."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

BERT = "google-bert/bert-base-uncased"


@torch.inference_mode()
def main(path: str) -> None:
    """Each token is read once, and none is padding."""
    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)
    for line in Path(path).read_bytes().splitlines():
        text = json.loads(line)["text"]
        for ids in tokenizer(text, truncation=True, return_overflowing_tokens=True).input_ids:
            bert(torch.tensor([ids]))


if __name__ == "__main__":
    main(sys.argv[1])

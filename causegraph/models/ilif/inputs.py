"""Windows as the padded arrays that the network reads."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causegraph.models.text.passage import Window

Arrays = dict[str, NDArray[Any]]

_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|s)$")


def stem(word: str) -> str:
    """It makes "failed" and "failure" one. Trained weights depend on it, so it must not change."""
    return _ENDING.sub("", word.lower())[:4]


def _padded(rows: Iterable[Iterable[int]], value: int) -> NDArray[np.int64]:
    lists = list(map(list, rows))
    width = max(map(len, lists))
    return np.array([row + [value] * (width - len(row)) for row in lists], np.int64)


def word_arrays(windows: Sequence[Window]) -> Arrays:
    """Each word's `sentence` and `stem`, as [windows, words]. Padding is -1."""
    stems = (
        [zlib.crc32(stem(w.passage.word(at)).encode()) for at in range(w.start, w.end)]
        for w in windows
    )
    sentences = (w.passage.sentence_of[w.start : w.end] for w in windows)
    return {"sentence": _padded(sentences, -1), "stem": _padded(stems, -1)}


def window_arrays(windows: Sequence[Window], tokenizer: Any) -> Arrays:
    """With the tokens' `ids` and `token_mask`, and the `first` token and `length` of each word."""
    rows = [
        [tokenizer.cls_token_id, *(t for word in w.tokens for t in word), tokenizer.sep_token_id]
        for w in windows
    ]
    length = _padded((map(len, w.tokens) for w in windows), 0)
    return {
        "ids": _padded(rows, tokenizer.pad_token_id),
        "token_mask": _padded(([1] * len(row) for row in rows), 0),
        "first": 1 + length.cumsum(1) - length,
        "length": length,
        **word_arrays(windows),
    }

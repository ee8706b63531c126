"""Find the documents that are copies of another, as a story is when many outlets carry it."""

import heapq
import re
import zlib
from collections import defaultdict

_SHINGLE_WORDS = 5
_SKETCH, _INDEXED = 128, 6
_SHORTEST = 25  # Words. A shorter text is a copy only if it has the very same words.
_SHARED = 0.7
_MOST_RIVALS = 50  # A phrase that more texts have is a formula.


class Copies:
    """Texts are compared by a min-hash sketch of their runs of five words."""

    def __init__(self) -> None:
        self._by_hash: dict[int, list[frozenset[int]]] = defaultdict(list)

    def is_copy(self, text: str) -> bool:
        """Whether it repeats a text that was given before."""
        words = re.findall(r"\w+", text.casefold())
        size = _SHINGLE_WORDS if len(words) >= _SHORTEST else len(words)
        runs = (" ".join(words[at : at + size]) for at in range(len(words) - size + 1) if size)
        least = heapq.nsmallest(_SKETCH, {zlib.crc32(run.encode()) for run in runs})
        sketch = frozenset(least)
        for other in {
            each for key in least[:_INDEXED] for each in self._by_hash[key][:_MOST_RIVALS]
        }:
            either = heapq.nsmallest(_SKETCH, sketch | other)
            if sum(key in sketch and key in other for key in either) >= _SHARED * len(either):
                return True
        for key in least[:_INDEXED]:
            self._by_hash[key].append(sketch)
        return False

"""Find a node's label among the words of a window, so that the namer can be taught to write it."""

from causegraph.models.ilif.naming import END, FIRST_WORD, JOINING_WORDS, LONGEST_NAME
from causegraph.models.text.passage import Window, split_words


def name_steps(label: str, window: Window, trigger: int) -> list[int]:
    """The steps that write `label`, in the longest runs that lie nearest to the trigger.

    There are none if it is too long, or has a word that the window lacks.
    """
    wanted = split_words(label.casefold())
    words = [window.passage.word(at).casefold() for at in range(window.start, window.end)]
    if not 0 < len(wanted) <= LONGEST_NAME:
        return []
    if words[trigger] not in wanted:
        steps = _copied(wanted, words, trigger)
        return [] if steps is None else [*steps, END]
    # The run that holds the trigger is placed first, so that no other mention stands in for it.
    runs = (_run(wanted, words, at, trigger) for at, w in enumerate(wanted) if w == words[trigger])
    first, last, shift = max(runs, key=lambda run: run[1] - run[0])
    before, after = (_copied(part, words, trigger) for part in (wanted[:first], wanted[last:]))
    if before is None or after is None:
        return []
    return [*before, *(FIRST_WORD + at + shift for at in range(first, last)), *after, END]


def _run(wanted: list[str], words: list[str], at: int, word: int) -> tuple[int, int, int]:
    """The bounds in `wanted` of the run in which `at` is `word`, and its shift into `words`."""
    shift, first, last = word - at, at, at + 1
    while min(first, first + shift) > 0 and wanted[first - 1] == words[first + shift - 1]:
        first -= 1
    while last < min(len(wanted), len(words) - shift) and wanted[last] == words[last + shift]:
        last += 1
    return first, last, shift


def _copied(wanted: list[str], words: list[str], near: int) -> list[int] | None:
    steps: list[int] = []
    while wanted:
        runs = [_run(wanted, words, 0, at)[1:] for at, w in enumerate(words) if w == wanted[0]]
        size, start = max(runs, key=lambda run: (run[0], -abs(run[1] - near)), default=(0, 0))
        if size <= 1 and wanted[0] in JOINING_WORDS:
            steps, size = [*steps, 1 + JOINING_WORDS.index(wanted[0])], 1
        elif size:
            steps += range(FIRST_WORD + start, FIRST_WORD + start + size)
        else:
            return None
        wanted = wanted[size:]
    return steps

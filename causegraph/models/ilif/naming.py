"""Write a node's name by pointing at words of its window, which need not be adjacent.

A name is a list of steps. Step 0 ends it, the next few are `JOINING_WORDS`, and `FIRST_WORD + n`
is the window's word n. So a name can hold nothing that the text does not.
"""

import numpy as np

from causegraph.models.ilif.inputs import Arrays
from causegraph.models.ilif.runner import Runner
from causegraph.models.text.passage import Window

END = 0
JOINING_WORDS = (
    *("a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with"),
    *("is", "was", "were", "not", "no"),
)
FIRST_WORD = 1 + len(JOINING_WORDS)
LONGEST_NAME = 14  # In words and marks.
_BEAM = 3
_NEVER = -1e4
_OF_WINDOWS = "keys", "values"  # The other choices have a row for each name.


def write_names(runner: Runner, places: Arrays) -> list[list[int]]:
    """The best name for each trigger, by beam search. `places` are the inputs of `name_choices`."""
    reward, count = runner.config.name_reward, len(places["triggers"])
    own = {name: places[name] for name in ("rows", "triggers")} | runner.run("name_choices", places)
    shared = {name: own.pop(name) for name in _OF_WINDOWS}
    best, best_score = np.zeros((count, LONGEST_NAME + 1), np.int64), np.full(count, 3 * _NEVER)
    # These have a row for each name that is still open, and a column for each of its rivals.
    names, scores = np.arange(count), np.zeros((count, 1), np.float32)
    steps, last = np.full((count, 1, 1), END), own["triggers"][:, None]
    memory = np.zeros_like(own["own"])[:, None]
    for length in range(LONGEST_NAME + 1):
        state = {"before": steps[..., -1], "last": last, "memory": memory}
        answer = runner.run("name_step", shared | own | state)
        totals, row = scores[..., None] + answer["gains"], np.arange(len(names))
        has_trigger = (steps == FIRST_WORD + own["triggers"][:, None, None]).any(-1)
        ended = totals[..., END] + _NEVER * ~has_trigger
        is_better = ended.max(1) > best_score[names]
        best[names[is_better], :length] = steps[row, ended.argmax(1), 1:][is_better]
        best_score[names] = np.maximum(best_score[names], ended.max(1))
        np.put_along_axis(totals, np.where(steps < FIRST_WORD, END, steps), 3 * _NEVER, -1)
        flat = totals.reshape(len(names), -1) + reward
        row = row[flat.max(1) + 2 * reward >= best_score[names]]
        if not len(row):
            break
        chosen = np.argpartition(flat[row], -_BEAM)[:, -_BEAM:]
        rival, step = np.divmod(chosen, totals.shape[-1])
        names, own = names[row], {name: array[row] for name, array in own.items()}
        scores, parent = flat[row[:, None], chosen], (row[:, None], rival)
        steps = np.concatenate([steps[parent], step[..., None]], -1)
        last = np.where(step >= FIRST_WORD, step - FIRST_WORD, last[parent])
        memory = answer["next_memory"][parent]
    return [[step for step in each if step != END] for each in best.tolist()]


def spelt(steps: list[int], window: Window) -> str:
    """Words that follow each other in the text keep its spacing, and an open bracket is closed."""
    runs: list[list[int]] = []
    for step in steps:
        if runs and FIRST_WORD <= runs[-1][-1] == step - 1:
            runs[-1].append(step)
        else:
            runs.append([step])
    shift = window.start - FIRST_WORD
    name = " ".join(
        JOINING_WORDS[run[0] - 1]
        if run[0] < FIRST_WORD
        else window.passage.phrase(run[0] + shift, run[-1] + shift)
        for run in runs
    )
    return name + ")" * (name.count("(") - name.count(")"))

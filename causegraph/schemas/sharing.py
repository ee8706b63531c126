"""Say in words what two stories have in common."""

from collections import defaultdict
from collections.abc import Sequence

from causegraph.schemas.plots import ANY_MISHAP, Plot

_MOST = 3  # Kinds, in each part of the sentence.
_PARTS = {
    "outcome": "Both tell of {}",
    "before": "Both have among their causes {}",
    "fix": "Both are met with {}",
    "after": "Both lead to {}",
}


def _kinds_by_side(plot: Plot) -> dict[str, dict[str, float]]:
    """With the kinds above them, unless those are so broad that they say nothing."""
    parts, sides = plot.parts, plot.sides(plot.centre())
    vague = (parts.broadest - parts.close_knit - parts.losses) | {ANY_MISHAP}
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for key, event in plot.events.items():
        for own, score in event.sure_kinds.items() if event.is_told else ():
            side = sides[key]
            if side == "outcome" and plot.mishaps and own not in parts.mishaps:
                side = "before" if own in parts.hazards else "after"
            for id in set(parts.tree.lineages[own]) - vague:
                for where in side, "anywhere":
                    found[where][id] = max(score, found[where].get(id, 0))
    return found


def _listed(names: Sequence[str]) -> str:
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def shared_in_words(story: Plot, other: Plot) -> str:
    tree, ours, theirs = story.parts.tree, _kinds_by_side(story), _kinds_by_side(other)
    sentences: list[str] = []
    said: set[str] = set()
    for side, sentence in (*_PARTS.items(), ("anywhere", "Both also have {}")):
        both = (ours[side].keys() & theirs[side].keys()) - said
        both -= {above for id in both for above in tree.lineages[id][1:]}
        ranked = sorted((-min(ours[side][id], theirs[side][id]), id) for id in both)[:_MOST]
        if ranked:
            sentence = sentence if sentences else sentence.replace(" also", "")
            sentences.append(sentence.format(_listed([tree[id].name for _, id in ranked])) + ".")
        said |= {above for id in both for above in tree.lineages[id]}
    return " ".join(sentences) or "They have no kind of event in common."

"""Tell apart names that a sentence model finds alike but that say the opposite."""

import re
from functools import lru_cache

_NOT = re.compile(
    r"\b(?:(?:not|no(?!\. ?\d| \d+\s| ?#))(?!-)"  # But not as in "No. 2 engine" or "no-fly zone".
    r"|never|without|nobody|none|cannot|unable|lack(?:s|ed|ing)?|absen(?:t|ce)|missing"
    r"|fail(?:ed|s|ure|ing)? to)\b|n['\u2019]t\b"
)
_OPPOSITES = [
    (
        r"ris(?:e|es|en|ing)|rose|rais\w+|increas\w+|gr[eo]w(?:n|s|th|ing)?|soar\w*|surg(?:e|ed|es)"
        r"|high(?:er)?|more|gain(?:s|ed)?|went up|doubled|expan[ds]\w*|surplus|strengthen\w*",
        r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|decreas\w+|declin\w+|plung\w+|plummet\w*|low"
        r"|lower(?:ed)?|less|fewer|reduc\w+|shr[aiu]nk\w*|went down|halved|shortage|weaken\w*",
    ),
    (
        r"(?:re)?start(?:s|ed|ing)?|beg[aiu]n|resum\w+|(?:re)?open(?:s|ed|ing)?|enabled"
        r"|(?:turned|switched) on|activated|(?:re)?connected|energi[sz]ed",
        r"stop(?:s|ped|ping)?|ended|halt\w*|ceased|clos(?:e|ed|es|ing|ure)|shut\w*|disabled"
        r"|(?:turned|switched) off|deactivated|disconnected|de-?energi[sz]ed",
    ),
    (
        r"succe\w+|won|wins?|approv\w+|accept\w+|improv\w+|recover\w*|restor\w+|surviv\w+|passed",
        r"fail\w*|lost|los[es]+|reject\w+|denied|worsen\w*|died|defeated",
    ),
    (r"heat(?:ed|ing)|hot(?:ter)?|warm\w*|overheat\w+", r"cool\w*|cold(?:er)?|froze\w*"),
    (r"hired|bought|arriv\w+|entered|added|installed", r"dismissed|sold|depart\w+|exited|removed"),
    (r"locked|tighten\w*|secured|accelerat\w+|fast(?:er)?", r"unlocked|loose\w*|unsecured|slow\w*"),
]
_SCALES = [[re.compile(rf"(?<![\w-])(?:{words})\b") for words in pair] for pair in _OPPOSITES]

Polarity = tuple[int, ...]


@lru_cache(1 << 16)
def polarity(name: str, negated: bool = False) -> Polarity:
    """-1 if it is denied and else 1; then, for each scale, 1, -1, or 0 if it is not on it."""
    name = name.casefold()
    denied, said = negated or bool(_NOT.search(name)), _NOT.sub(" ", name)
    ends = (bool(up.search(said)) - bool(down.search(said)) for up, down in _SCALES)
    return (-1 if denied else 1, *ends)


def is_denied(name: str, negated: bool = False) -> bool:
    return polarity(name, negated)[0] < 0


def are_opposed(a: Polarity, b: Polarity) -> bool:
    return any(x * y < 0 for x, y in zip(a, b, strict=True))

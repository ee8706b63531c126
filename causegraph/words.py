"""The little English that questions and concepts need: stems, filler, and words for people."""

import re
from functools import lru_cache

_IRREGULAR = [
    forms.split()
    for forms in (
        "fall fell fallen", "rise rose risen", "break broke broken", "strike struck", "lose lost",
        "catch caught", "sink sank sunk", "freeze froze frozen", "burn burnt", "blow blew blown",
        "slide slid", "die died dying death dead", "shoot shot", "run ran", "throw threw thrown",
        "tear tore torn", "bite bit bitten", "stick stuck", "wear wore worn", "give gave given",
        "go went gone", "take took taken", "fly flew flown", "flee fled", "fight fought",
        "grow grew grown", "steal stole stolen", "drive drove driven", "win won", "spill spilt",
        "begin began begun", "bend bent", "buy bought", "sell sold", "pay paid", "swing swung",
        "shake shook shaken", "withdraw withdrew withdrawn", "stand stood", "hold held",
        "fail failure", "explode explosion", "collide collision", "injure injury injuries",
        "close closure", "foot feet", "child children",
    )
]  # fmt: skip
_FORMS = {form: forms for forms in _IRREGULAR for form in forms}
_FILLER = frozenset(
    {"a", "an", "the", "this", "that", "these", "those", "his", "her", "its", "their", "our", "my"}
    | {"is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does", "did"}
)
_PEOPLE = (
    r"(?:co-?)?workers?|employees?|victims?|persons?|people|m[ae]n|wom[ae]n|decedent|someone"
    r"|laborers?|labourers?|operators?|he|she|they|i|we|him|them"
)
_NUMBER = r"(?: ?(?:# ?|no\.? ?|number )?\d\b(?:,? (?:and )?# ?\d\b)*)"
_PERSON = re.compile(
    rf"\b(?:(?:the|an?|one|two|both|another) )?(?:{_PEOPLE})\b{_NUMBER}?(?:['\u2019]s\b)?", re.I
)
_PLACEHOLDER = re.compile(
    rf"#\s?\d|\b(?i:(?:{_PEOPLE}|witness|patient|vehicle|unit|driver) (?:no\.? ?)?\d\b)"
    r"|\b(?i:aircraft|company|person|patient|employee|worker|vehicle|site) [A-Z]\b|\bZZZ"
    r"|^(?i:(?:the |an? )?(?:employee|victim|decedent|worker|coworker|reporter)s?$)"
    r"|^(?i:(?:it|he|she|they|i|we|you|them|him)\b|(?:this|that|these|those)$)"
)
_STUMBLE = re.compile(
    r"\b(?:slip|trip|stumbl|los\w+ (?:\w+ )?(?:balance|footing|grip)"
    r"|f[ae]ll(?!\w* (?:prot|arrest)))",
    re.IGNORECASE,
)
_NOT = re.compile(r"n['\u2019]t\b")


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """The same for "falls", "fell" and "falling"."""
    word = _FORMS.get(word, [word])[0]
    word = re.sub(r"(?<=\w{2})i(?:es|ed)$", "y", word)
    word = re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word)
    return re.sub(r"([bgmnpt])\1$", r"\1", word)


def content(text: str) -> list[str]:
    """Its words in lower case, without articles and auxiliaries."""
    words = re.findall(r"\w+", _NOT.sub(" not", text.casefold()))
    return [word for word in words if word not in _FILLER]


def stems(text: str) -> list[str]:
    return [stem(word) for word in content(text)]


def forms(word: str) -> list[str]:
    """The word, and the forms of it that no stemmer would find."""
    related = next((each for each in _IRREGULAR if stem(each[0]) == stem(word)), [])
    return list(dict.fromkeys([word, *related]))


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in _FORMS.get(word, [])[1:2]


def names_person(text: str) -> bool:
    return bool(_PERSON.search(text))


def impersonal(name: str) -> str:
    """What happened, without to whom: "Employee #1 lost his balance" is "lost balance"."""
    bare = re.sub(r"\b(?:his|her|their|my)\b", " ", _PERSON.sub(" ", name), flags=re.I)
    bare = re.sub(r"^\s*(?:(?:was|were|had|to|then|also)\s+)+", "", bare, flags=re.I)
    return " ".join(bare.split()) if re.search(r"\w", bare) else name


def stumbler(name: str) -> int:
    """1 if a person slipped, tripped or fell, -1 if a thing did, and 0 for any other name."""
    if not (found := _STUMBLE.search(name := impersonal(name))):
        return 0
    before = (w for w in content(name[: found.start()]) if not w.endswith("ly"))
    return 1 if set(before) <= {"left", "right", "foot", "feet", "hand", "hands"} else -1


def has_placeholder(name: str) -> bool:
    """Whether it speaks of "Employee #1" or "it", which are something else in every document."""
    return bool(_PLACEHOLDER.search(name.strip()))

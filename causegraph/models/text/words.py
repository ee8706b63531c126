"""The little English that questions and concepts need: lemmas, filler, and words for people."""

import re
from functools import lru_cache

import simplemma

# A full-text query must list the forms that differ in more than their ending, and a dictionary of
# lemmas cannot be read in that direction. It also leaves "rose" and "failure" as they are.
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
_PRONOUN = r"(?:he|she|they|we|him|them|^i)\b(?![-.])"
_PEOPLE = (
    r"(?:(?:co-?)?workers?|employees?|victims?|persons?|people|m[ae]n|wom[ae]n|decedent|someone"
    r"|labou?rers?|operators?)\b(?!-)"
)
_NUMBER = r" ?(?:# ?|no\.? ?|number )?\d\b(?:,? (?:and )?# ?\d\b)*"
_PERSON = re.compile(
    rf"\b(?:{_PRONOUN}|(?:(?:the|an?|one|two|both|another) )?(?P<noun>{_PEOPLE})"
    rf"(?P<number>{_NUMBER})?)(?P<owner>['\u2019]s\b)?",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    rf"#\s?\d|\b(?i:(?:{_PEOPLE}|witness|patient|vehicle|unit|driver) (?:no\.? ?)?\d\b)"
    r"|\b(?i:aircraft|company|person|patient|employee|worker|vehicle|site) [A-Z]\b|\bZZZ"
    r"|^(?i:(?:the |an? )?(?:employee|victim|decedent|worker|coworker|reporter)s?$)"
    rf"|^(?:(?:[Ii]t|[Yy]ou)\b|(?i:{_PRONOUN}|(?:this|that|these|those)$))"
)
# What may follow a verb that has no object, or a noun that does not describe the next word.
_AFTER = (
    r"(?:\W*$|\W*(?:\d|(?:on|onto|off|over|from|through|into|to|out|down|at|with|by|and|while|when"
    r"|then|about|against|between|back\w*|forwards?|\w+ly)\b))"
)
_STUMBLE = re.compile(
    rf"\b(?:(?:slipped|tripped|stumbled|fell)(?={_AFTER}| in\b)"
    rf"|(?:slip(?:s|ping)?|trip(?:s|ping)?|stumbl(?:es?|ing)|fall(?:s|ing|en)?)(?={_AFTER})"
    r"|los\w+ (?:\w+ )?(?:balance|footing|grip))",
    re.IGNORECASE,
)
_AUXILIARY = re.compile(r"(?:is|are|was|were|ha[sd]|have|d(?:id|oes|o)|[cw]ould|can|who)(?:n)?")
_NOT = re.compile(r"n['\u2019]t\b")


@lru_cache(1 << 16)
def lemma(word: str) -> str:
    """Of a word in lower case. It is the same for "floods", "flooded" and "flooding"."""
    if word in _FORMS or not word.isalpha():
        return _FORMS.get(word, [word])[0]
    found: str = simplemma.lemmatize(word, "en").casefold()
    if found.endswith("ing") and simplemma.is_known(past := f"{found[:-3]}ed", "en"):
        found = simplemma.lemmatize(past, "en").casefold() if len(found) > 5 else found
    return _FORMS.get(found, [found])[0]


def content(text: str) -> list[str]:
    """Its words in lower case, without articles and auxiliaries."""
    words = re.findall(r"\w+", _NOT.sub(" not", text.casefold()))
    return [word for word in words if word not in _FILLER]


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in content(text)]


def forms(word: str) -> list[str]:
    """The word, and the forms of it that a full-text index would not find."""
    return list(dict.fromkeys([word, *_FORMS.get(lemma(word), [])]))


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in _FORMS.get(word, [])[1:2]


def _is_person(found: re.Match[str]) -> bool:
    """In "operator error" and "employee training", the word only describes the next one."""
    rest = found.string[found.end() :]
    if not found["noun"] or found["number"] or re.match(_AFTER, rest, re.IGNORECASE):
        return True
    following = re.findall(r"\w+", rest.casefold())
    if found["owner"]:
        return len(following) > 1
    word, is_plural = following[0], found["noun"].casefold().endswith(("s", "en", "people"))
    is_verb = is_past(word) or word in _FORMS.get(word, [])[:1] or _AUXILIARY.fullmatch(word)
    is_present = word.endswith("s") and found[0].casefold().startswith(("a ", "an "))
    return bool(is_verb or is_plural or is_present or _STUMBLE.match(rest.lstrip()))


@lru_cache(1 << 16)
def impersonal(name: str) -> str:
    """What happened, without to whom: "Employee #1 lost his balance" is "lost balance"."""
    bare = _PERSON.sub(lambda found: " " if _is_person(found) else found[0], name)
    bare = re.sub(r"\b(?:his|her|their|my)\b", " ", bare, flags=re.IGNORECASE)
    bare = re.sub(r"^\s*(?:(?:was|were|had|to|then|also)\s+)+", "", bare, flags=re.IGNORECASE)
    return " ".join(bare.split()) if re.search(r"\w", bare) else name


def has_placeholder(name: str) -> bool:
    """Whether it speaks of "Employee #1" or "it", which are something else in every document."""
    return bool(_PLACEHOLDER.search(name.strip()))

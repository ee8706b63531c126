"""What a generator reads: a window of text, and whatever it is conditioned on."""

from collections.abc import Callable, Mapping
from typing import Any

from causegraph.errors import InputError
from causegraph.models.generator.config import Condition, Style
from causegraph.models.text.passage import Window
from causegraph.records.graph import Document

_OPENINGS: dict[Style, str] = {"links": "Causes:", "torquestra": "Who and what:"}
_QUESTIONS = 3
_QUESTION_TOKENS = 40


def has_types(condition: Condition) -> bool:
    return condition.endswith("types")


def questions_key(condition: Condition) -> str | None:
    """The metadata field that a condition's questions come from."""
    kind = condition.removesuffix("+types")
    return f"{kind}_questions" if kind in ("temporal", "event") else None


def answered_questions(document: Document, condition: Condition) -> list[str]:
    """The first few questions that have answers, each as "question? answer, answer"."""
    key = questions_key(condition)
    asked: Any = document.metadata.get(key, []) if key else []
    try:
        return [
            f"{each['question']} {', '.join(_answers(each['answers']))}"
            for each in asked
            if each["answers"]
        ][:_QUESTIONS]
    except (TypeError, KeyError) as error:
        raise InputError(
            f'{document.id}: write {key} as [{{"question": "...", "answers": ["..."]}}]'
        ) from error


def _answers(answers: Any) -> Any:
    return [answers] if isinstance(answers, str) else answers


def prompt(
    encode: Callable[[str], list[int]],
    window: Window,
    style: Style,
    types: Mapping[int, str],
    questions: list[str],
) -> list[int]:
    """`types` has event types by the offset of their trigger, which each stands before."""
    tokens, passage = encode(_OPENINGS[style]), window.passage
    for word in range(window.start, window.end):
        if name := types.get(passage.words[word][0]):
            tokens += encode(f" {name.replace('_', ' ')}::")
        tokens += passage.tokens[word]
    for question in questions:
        tokens += encode(f" {question}")[:_QUESTION_TOKENS]
    return tokens

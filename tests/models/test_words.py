"""The rules for words, on names that they once misread and on those that they are for."""

import pytest

from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.models.text.words import has_placeholder, impersonal, lemmas


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("the plane failed", "the plan failed", False),
        ("operator error", "operation error", False),
        ("his hopes", "his hops", False),
        ("prices rose", "a price rises", True),
        ("the town flooded", "towns flooding", True),
        ("the planes had failed", "plane failure", True),
    ],
)
def test_lemmas_join_inflections_and_nothing_else(one, other, is_same):
    assert (lemmas(one) == lemmas(other)) == is_same


@pytest.mark.parametrize(
    ("name", "is_denied"),
    [
        ("No. 2 engine caught fire", False),
        ("the no 3 pump tripped", False),
        ("entered a no-fly zone", False),
        ("no guard was fitted", True),
        ("no 24-hour cover", True),
        ("No. 2 engine did not start", True),
    ],
)
def test_a_number_is_no_denial(name, is_denied):
    assert (polarity(name)[0] < 0) == is_denied


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, name) for name in ("Operator error", "I-95 closed", "worker fatigue")),
        *((name, name) for name in ("employee training", "a man-made lake", "Phase I trial")),
        ("Employee #1 lost his balance", "lost balance"),
        ("the operator was not trained", "not trained"),
        ("I forgot the checklist", "forgot the checklist"),
        ("workers fall", "fall"),
        ("a beam struck the employee", "a beam struck"),
    ],
)
def test_a_heading_loses_only_the_person_to_whom_it_happened(name, expected):
    assert impersonal(name) == expected


def test_a_road_and_a_department_are_no_pronouns():
    names = "I-95 closed", "IT outage", "it failed", "I fell"
    assert list(map(has_placeholder, names)) == [False, False, True, True]


@pytest.mark.parametrize(
    ("a", "b", "opposed"),
    [
        ("prices rose", "prices fell", True),
        ("the pump started", "the pump did not start", True),
        ("the pump failed to start", "the pump didn't start", False),
        ("the road reopened", "the road closure", True),
        ("he fell", "the fall", False),
    ],
)
def test_opposites(a, b, opposed):
    assert are_opposed(polarity(a), polarity(b)) == opposed

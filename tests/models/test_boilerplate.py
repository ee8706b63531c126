"""The shipped boilerplate classifier, on model-written paragraphs that it was not trained on."""

import textwrap

import pytest

from causegraph.models.text.boilerplate import without_boilerplate

STORY = "The hose burst because it had chafed on a bracket. The leaking oil then caught fire."
MANDATE = (
    "The Tramways Inquiry Board investigates accidents solely to improve safety. Its reports do "
    "not apportion blame or liability, and may not be used as evidence in legal proceedings."
)
MAIL = (
    "This message is confidential and may be privileged. If you are not its intended recipient, "
    "please notify the sender and do not copy or disclose it."
)
COPYRIGHT = (
    "\u00a9 Fenwick Cranes, whose copyright material may not be reproduced or distributed in any "
    "form without written permission."
)


@pytest.mark.parametrize("footer", [MANDATE, MAIL, COPYRIGHT, textwrap.fill(MAIL, 60)])
@pytest.mark.parametrize("gap", ["\n\n", "\r\n", " "])
def test_a_footer_becomes_spaces_and_the_story_keeps_its_offsets(footer, gap):
    assert without_boilerplate(STORY + gap + footer) == STORY + gap + " " * len(footer)


def test_a_story_between_two_notices_survives():
    kept = without_boilerplate(f"{MANDATE} {STORY} {MAIL}")
    assert kept == f"{' ' * len(MANDATE)} {STORY} {' ' * len(MAIL)}"


@pytest.mark.parametrize(
    "content",
    [
        "The Safety Board determines the probable cause of this accident to be: a worn brake.",
        "The Board recommends that the regulator require yearly inspections of all tram brakes.",
        "The judge held the operator liable for the crash, and the damages bankrupted it.",
        "A confidential file was emailed to the wrong customer because two accounts shared a name.",
    ],
)
def test_findings_and_stories_about_the_law_survive_beside_a_footer(content):
    assert without_boilerplate(f"{content} {MANDATE}").rstrip() == content


def test_a_heading_is_kept():
    text = f"Copyright and liability disclaimer\n\n{STORY}"
    assert without_boilerplate(text) == text


@pytest.mark.parametrize("text", ["", " \n", "...", MAIL, f"{MANDATE}\n\n{MAIL}\n"])
def test_a_text_with_nothing_else_is_unchanged(text):
    assert without_boilerplate(text) == text

"""Markdown, HTML and reStructuredText give their prose, whole and in order."""

import pytest
from helpers import documents

from causegraph.errors import InputError

CAUSE = "The kiln cracked because the thermostat stuck."
FILLER = "<p>On day {} the inspectors walked through the works and spoke to every shift.</p>"


def headings(document):
    return [(each.of(document.text), each.level) for each in document.headings]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (f'!!! warning "Cause"\n\n    {CAUSE}', f"Cause\n\n{CAUSE}"),
        (f"```{{note}}\n:class: wide\n{CAUSE}\n```", CAUSE),
        (f"::: {{.callout-note}}\n{CAUSE}\n:::", CAUSE),
        (f"> [!NOTE]\n> {CAUSE}", CAUSE),
        (f"2024-03-31 02:00:01 ERROR probe timed out\n{CAUSE}", CAUSE),
        (f"---\ntags: [a]\n\nlayout: post\n---\n{CAUSE}", CAUSE),
        (f"---\n\n{CAUSE}\n\n---\n\nIt cooled.", f"{CAUSE}\n\nIt cooled."),
        (f'{CAUSE}[^1] <img src="a.png" alt="x"><!-- hm -->\n\n[^1]: Twice.', f"{CAUSE}\n\nTwice."),
        (f"Mar  1 10:00:00 works kernel: out of memory\n{CAUSE}", CAUSE),
        (f"<Callout>{CAUSE}</Callout>", CAUSE),
        (f'{CAUSE}\n```{{r}}\nstop("an error here")\n```', CAUSE),
        (f"<details>\n{CAUSE}\n</details>", CAUSE),
        (f"~~Rats did it.~~ <del>Or mice.</del> {CAUSE}", CAUSE),
        ("Run `ssh <host>` on <node> if p < 5.", "Run ssh <host> on <node> if p < 5."),
        ("It cracked for two reasons:\n\n- heat\n- age", "It cracked for two reasons: heat; age"),
        ("- [x] Fit a new one\n- [ ] Test it", "Fit a new one\n\nTest it"),
        ("It said:\n```\n$ fire\nOSError: too hot\n```", "It said: OSError: too hot"),
        (f"{CAUSE}\n```\nx = 1\nif error:\n```", CAUSE),
        (f"{CAUSE}\n```\n" + "ERROR too hot\n" * 40 + "```", CAUSE),
        ("|part|fault|\n|-|-|\n|kiln|a crack|", "part | fault\n\nkiln | a crack"),
    ],
)
def test_markdown(tmp_path, source, text):
    assert documents(tmp_path / "a.md", source)[0].text == text


def test_a_deep_list_loses_nothing_and_an_absurd_one_is_refused(tmp_path):
    def nested(depth):
        return "".join(f"{'  ' * n}- the valve {n}\n" for n in range(depth)) + f"\n{CAUSE}"

    text = documents(tmp_path / "a.md", nested(40))[0].text
    assert text.split("\n\n") == [*(f"the valve {n}" for n in range(40)), CAUSE]
    with pytest.raises(InputError, match="flatten"):
        documents(tmp_path / "a.md", nested(150))


@pytest.mark.parametrize(
    ("name", "front"),
    [
        ("a.md", '---\ntitle: "Kiln: a crack"\ndate: 2024-03-31 09:00:00 +0100\n---'),
        ("a.qmd", "---\ntitle: Kiln: a crack\ndate: March 31, 2024\n---"),
        ("a.md", '+++\ntitle = "Kiln: a crack"\ndate = 2024-03-31T09:00:00Z\n+++'),
    ],
)
def test_front_matter_gives_the_title_and_the_date(tmp_path, name, front):
    [found] = documents(tmp_path / name, f"{front}\n{CAUSE}")
    assert (found.title, found.date, found.text) == ("Kiln: a crack", "2024-03-31", CAUSE)
    assert found.date_source == "front matter"


def test_headings_are_kept_with_their_places(tmp_path):
    source = f"# Kiln\n\nIt was hot.\n\n## Root cause\n\n{CAUSE}\n\n**Actions**\n\nFit another."
    assert headings(documents(tmp_path / "a.md", source)[0]) == [
        ("Kiln", 1),
        ("Root cause", 2),
        ("Actions", 6),
    ]
    plain = f"It was hot.\n\nRoot cause\n\n{CAUSE}"
    assert headings(documents(tmp_path / "a.txt", plain)[0]) == [("Root cause", 1)]


def test_a_page_with_no_article_keeps_its_lists_and_loses_its_furniture(tmp_path):
    body = "".join(map(FILLER.format, range(6)))
    page = f"""<html><head><title>Works</title><meta name="date" content="2024-03-31"></head><body>
        <div class="top-menu"><p>Read more about us and about the things that we make.</p></div>
        <ul><li><a href="/">Home</a></li><li><a href="/news">News</a></li></ul>
        <h1>Kiln</h1>{body}<h2>Root causes</h2>
        <ul><li><span>{CAUSE}</span></li><li>No alarm<sup><a href="#n">2</a></sup></li></ul>
        <p><s>Rats did it.</s><span style="text-decoration: line-through">Or mice.</span></p>
        <footer><p>This site is run by the works, and it uses cookies.</p></footer></body></html>"""
    [found] = documents(tmp_path / "a.html", page)
    blocks = found.text.split("\n\n")
    assert blocks[0] == "Kiln" and blocks[7:] == ["Root causes", CAUSE, "No alarm"]
    assert headings(found) == [("Kiln", 1), ("Root causes", 2)] and found.date == "2024-03-31"


def test_restructured_text_keeps_unknown_directives_and_includes_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("The password is swordfish.")
    source = f"""Kiln
====

:Date: 2024-03-31

See :ref:`the plan <plan>` [1]_.

.. seealso::

   {CAUSE}

.. include:: {secret}

.. [1] It is old.
"""
    [found] = documents(tmp_path / "a.rst", source)
    assert found.text == f"Kiln\n\nSee the plan .\n\n{CAUSE}\n\nIt is old."
    assert (found.title, found.date) == ("Kiln", "2024-03-31")

"""The report, in a real Chromium."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait
from stories import flood, floods, long_story, outages, site_stories, story

from causegraph import Filter, Graph
from causegraph.workbench.report import reports

pytestmark = pytest.mark.slow

HOSTILE = "</script><!--<img src=x onerror=document.title='hacked'> \N{VOLCANO} erupted"


def find(page, selector):
    return WebDriverWait(page, 30).until(lambda _: page.find_elements("css selector", selector))


def named(page, selector, words):
    return next(each for each in find(page, selector) if words in each.text)


def marked(page):
    return "".join(mark.get_property("textContent") for mark in find(page, "mark"))


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a page in a window of some width. No page may log an error or hold an image."""

    def opened(html, width=1280):
        chromium.get("about:blank")
        chromium.get_log("browser")
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        (tmp_path / "page.html").write_text(html, "utf-8")
        chromium.get((tmp_path / "page.html").as_uri())
        return chromium

    yield opened
    assert not chromium.find_elements("css selector", "img") and not chromium.get_log("browser")
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []


def test_an_arrow_marks_its_quote_by_keyboard_and_hostile_text_stays_text(library, show):
    links = (HOSTILE, "ENABLES", "ash fell", 0.9), ("a screen", "BLOCKS", "ash fell", 0.8)
    library.import_graphs(story("h", *links, ("ash fell", "ENABLES", "ash fell", 1), title=HOSTILE))
    page = show(library.report("h"))
    find(page, ".link.BLOCKS")[0].send_keys(Keys.ENTER)
    assert marked(page) == "a screen blocks ash fell."
    assert [each.text for each in find(page, "mark.end")] == ["a screen", "ash fell"]
    assert page.title == find(page, "h1")[0].text == HOSTILE
    assert HOSTILE in named(page, ".box", "Cause").text and len(find(page, ".link")) == 3


@pytest.mark.parametrize("width", [1280, 390])
def test_a_long_document_opens_on_a_dozen_readable_boxes_and_the_rest_unfolds(library, show, width):
    library.import_graphs(graph := long_story())
    page = show(library.report(graph.id), width)
    facts = page.execute_script(
        """return [...document.querySelectorAll(".box")].map((box) => {
          const {right, height} = box.getBoundingClientRect();
          return [right, 14 * height / box.offsetHeight, box.scrollHeight - box.clientHeight];
        })"""
    )
    assert 6 <= len(facts) <= 12
    assert all(right <= width and letters >= 12 and cut <= 1 for right, letters, cut in facts)
    frame = find(page, ".picture")[0]
    assert frame.get_property("scrollWidth") <= frame.get_property("clientWidth")
    assert page.execute_script("return document.documentElement.scrollWidth") <= width

    find(page, ".box")[0].click()
    assert find(page, ".box")[0].text.endswith(find(page, "mark.end")[0].text)
    assert page.execute_script("return scrollY") == 0

    story_links = len(find(page, ".link"))
    page.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
    assert len(find(page, ".links button")) == len(graph.edges)
    assert len(find(page, ".link")) == story_links + len(graph.edges)


def test_a_bow_tie_leads_from_a_number_to_all_its_cases_and_back(new_library, show):
    hostile = story(HOSTILE, (HOSTILE, "ENABLES", "the town flooded", 1))
    new_library.import_graphs([flood(), *floods(), *outages(), hostile])
    page = show(new_library.report(about="the town flooded"))
    headings = {each.text for each in find(page, "h2")}
    assert {"Why: the town flooded", "Top causes", "Motifs", "Schemas", "Clusters"} < headings
    centre, fix = named(page, ".box", " cases"), named(page, ".box", "Fix")
    assert find(page, ".box")[0].location["x"] < centre.location["x"] < fix.location["x"]

    [top, *_] = new_library.summary("the town flooded").factors
    row = named(page, "button.count", top.name)
    row.send_keys(Keys.ENTER)
    assert len(find(page, ".drawer li")) == top.documents == int(row.text.split()[-1])
    find(page, ".drawer a")[0].click()
    assert top.evidence[0].quotes[0] in marked(page)
    page.back()
    WebDriverWait(page, 30).until(lambda _: row.is_displayed())
    page.switch_to.active_element.send_keys(Keys.ESCAPE)
    assert page.switch_to.active_element == row and not new_library.clusters()

    find(page, "input")[0].send_keys("zebra")
    assert find(page, "[role=status]")[0].text == "No document has “zebra”."


def test_a_page_that_cannot_hold_everything_still_lists_every_case(library, show, monkeypatch):
    library.import_graphs(site_stories())
    library.induce(about="a worker fell", name="falls")
    monkeypatch.setattr(reports, "_QUOTE_BYTES", 300)
    monkeypatch.setattr(reports, "_WHOLE_DOCUMENTS", 2)
    page = show(library.report())
    named(page, ".box", "6 cases").click()
    assert len(find(page, ".drawer li")) == 6
    assert "To keep this file small" in find(page, ".drawer")[0].text
    named(page, ".drawer button", "2023: 1").click()
    assert [each.text.split()[0] for each in find(page, ".drawer li")] == ["fall-3"]
    assert "falls" in find(page, ".bow-tie")[1].text
    find(page, ".drawer a")[0].click()
    assert find(page, ".text")[0].text == library.show("fall-3").text


def test_a_document_with_no_links_says_so_beside_its_text(library, show):
    library.import_graphs(Graph(id="calm", text="Nothing happened."))
    page = show(library.report("calm"), 390)
    assert "No causal link" in find(page, ".empty")[0].text
    assert find(page, ".text")[0].text == "Nothing happened."
    assert "No cause was found." in find(show(library.report()), "#library")[0].text


def test_a_page_holds_only_what_passes_its_filter_and_no_path(library):
    def filed(name, site, cause, effect="the town flooded"):
        path = f"/home/author/{site}/{name}"
        links = (cause, "ENABLES", effect, 0.9), ("rain", "ENABLES", cause, 0.9)
        return story(path, *links, source=path, text_file=path, metadata={"site": site})

    graphs = [filed(f"{n}.txt", "south", "a secret sluice") for n in range(2)]
    graphs += [filed("a.txt", "north", "a breach"), filed("b.txt", "north", "a bribe", "an audit")]
    library.import_graphs(graphs)
    library.induce([graph.id for graph in graphs[:2]], name="floods")
    library.cluster(1)
    page = library.report(about="the town flooded", only=Filter(where={"site": "north"}))
    assert "a breach" in page and "Filter: site is north." in page
    assert "secret" not in page and "bribe" not in page
    for each in page, library.report(), library.report(graphs[2].id):
        assert "a.txt" in each and "/home/author" not in each

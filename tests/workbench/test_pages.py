"""The report, in a real Chromium."""

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import WebDriverWait
from stories import flood, floods, outages, story

from causegraph import Filter

pytestmark = pytest.mark.slow

HOSTILE = "</script><!--<img src=x onerror=document.title='hacked'> \N{VOLCANO} erupted"


def find(page, selector):
    return WebDriverWait(page, 90).until(lambda _: page.find_elements("css selector", selector))


def test_clicking_an_edge_highlights_its_quote_and_hostile_text_stays_text(
    library, chromium, cli, tmp_path
):
    links = (HOSTILE, "ENABLES", "ash fell", 0.9), ("ash fell", "BLOCKS", "flights", 0.8)
    library.import_graphs(story("h", *links, title=HOSTILE))
    cli("report", "h", "--output", tmp_path / "h.html")
    chromium.get((tmp_path / "h.html").as_uri())
    arrow = find(chromium, ".link.BLOCKS")[0]
    ActionChains(chromium).move_to_element(arrow).click().perform()
    marked = "".join(mark.get_property("textContent") for mark in find(chromium, "mark"))
    assert marked == "ash fell blocks flights."
    assert chromium.title == find(chromium, "h1")[0].text == HOSTILE
    assert not chromium.find_elements("css selector", "img") and not chromium.get_log("browser")


def test_the_library_report_leads_from_a_cause_to_its_quote(new_library, chromium, cli, tmp_path):
    hostile = story(HOSTILE, (HOSTILE, "ENABLES", "the town flooded", 1))
    new_library.import_graphs([flood(), *floods(), *outages(), hostile])
    cli("report", "--about", "the town flooded", "--output", tmp_path / "all.html")
    chromium.get((tmp_path / "all.html").as_uri())
    headings = [each.text for each in find(chromium, "h2")]
    assert {"Why: the town flooded", "Top causes", "Motifs", "Schemas", "Clusters"} < set(headings)
    assert len(find(chromium, "circle")) == 3 and "Flood" in find(chromium, "#library")[0].text
    find(chromium, "summary")[0].click()
    find(chromium, "details[open] a")[0].click()
    assert "levee" in "".join(mark.text for mark in find(chromium, "mark"))
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []
    assert not chromium.find_elements("css selector", "img") and not chromium.get_log("browser")
    assert not new_library.clusters()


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


def test_a_node_whose_only_link_is_to_itself_is_drawn(library, chromium, cli, tmp_path):
    library.import_graphs(story("s", ("panic", "ENABLES", "panic", 1), ("a", "ENABLES", "b", 1)))
    cli("report", "s", "--output", tmp_path / "s.html")
    chromium.get("about:blank")
    chromium.get_log("browser")  # Of earlier pages.
    chromium.get((tmp_path / "s.html").as_uri())
    assert "panic ENABLES panic" in find(chromium, ".links")[0].text
    assert not chromium.get_log("browser")

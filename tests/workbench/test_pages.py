"""The report and Neo4j Browser, in a real Chromium."""

import re
import shutil
from html import unescape

import pytest
from helpers import ROOT
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait
from stories import flood, floods, outages, story

from causegraph import Filter
from causegraph.cypher.recipes import cookbook
from causegraph.workbench import browser

pytestmark = pytest.mark.slow

HOSTILE = "</script><!--<img src=x onerror=document.title='hacked'> \N{VOLCANO} erupted"


@pytest.fixture(scope="module")
def chromium():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    for flag in "headless", "no-sandbox", "disable-background-networking", "window-size=1400,1000":
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-dev-shm-usage")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as page:
        yield page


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


def test_browser_opens_with_the_guide_the_favourites_and_the_style(library, server, chromium, cli):
    library.import_graphs(flood())
    result = cli("browser", "--no-open")
    assert server.password not in result.output and str(server.password_file) in result.stderr
    chromium.get(result.stdout.strip())
    find(chromium, "[data-testid=password]")[0].send_keys(server.password, Keys.ENTER)
    assert "Causes, with their quotes" in WebDriverWait(chromium, 90).until(
        lambda page: (text := find(page, "body")[0].text).count("their quotes") and text
    )
    kept = chromium.execute_script("return localStorage['neo4j.documents']")
    assert "root causes" in kept and "causegraph conflicts" in kept
    find(chromium, "#monaco-main-editor")[0].click()
    keys = ActionChains(chromium).send_keys("MATCH p=()-[:BLOCKS]->() RETURN p;")
    keys.key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    assert find(chromium, "g.node circle[fill='#56B4E9']")
    assert find(chromium, "g.relationship path[fill='#D55E00']")


def test_every_query_of_the_guide_the_favourites_and_the_docs_finds_something(new_library, cli):
    graph = flood()
    for node in graph.nodes:
        node.type, node.negated = "Damaging", node.id == "heavy rain"
    other = story(
        "levee",
        ("heavy rain", "BLOCKS", "the levee broke", 1),
        *(("heavy rain", "ENABLES", effect, 1) for effect in ("mud", "delays")),
    )
    new_library.import_graphs([graph.model_copy(update={"id": "a levee"}), other, *floods()])
    new_library.match_all()
    new_library.cluster(2)
    new_library.correct("f1", "accept", "heavy rain:the levee broke")
    guide = re.findall(r'runnable">(.*?)</pre>', browser.files()["guide.html"], re.S)
    docs = [page.read_text() for page in (ROOT / "docs").glob("*.md")]
    shown = [query for page in docs for query in re.findall(r"```cypher\n(.*?)```", page, re.S)]
    assert len(guide) == len(cookbook()) >= 15 and shown
    for query in {*map(unescape, guide), *browser.favourites().values(), *shown}:
        assert new_library.query(query), query
    assert all(any(f"{name}.cypher" in page for page in docs) for name in cookbook())
    assert "heavy rain" in cli("cookbook", "root-causes", "--param", "text=town").stdout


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

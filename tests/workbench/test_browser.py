"""Neo4j Browser, in a real Chromium."""

import re
from html import unescape

import pytest
from helpers import ROOT
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait
from stories import flood, floods, story

from causegraph.cypher.recipes import cookbook
from causegraph.workbench import browser

pytestmark = pytest.mark.slow


def find(page, selector):
    return WebDriverWait(page, 90).until(lambda _: page.find_elements("css selector", selector))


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

"""Neo4j Browser, in a real Chromium."""

import base64
from functools import partial

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait
from stories import flood

from causegraph.cypher.recipes import cookbook

pytestmark = pytest.mark.slow

_DROP = """
const [name, content] = arguments, dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
const drop = new DragEvent("drop", {dataTransfer, bubbles: true});
document.querySelector(".filedrop").dispatchEvent(drop);
"""


def until(page, condition):
    wait = WebDriverWait(page, 90, 0.2, ignored_exceptions=[StaleElementReferenceException])
    return wait.until(lambda _: condition())


def find(page, selector):
    return until(page, lambda: page.find_elements("css selector", selector))


def click(page, path):
    """By script, since a pointer misses what is still sliding into place."""
    script = "arguments[0].dispatchEvent(new MouseEvent('click', {bubbles: true})); return true"
    until(
        page, lambda: any(page.execute_script(script, e) for e in page.find_elements("xpath", path))
    )


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
    return page.execute_script(script, selector)


def log_in(page, server, address):
    page.get(address)
    find(page, "[data-testid=password]")[0].send_keys(server.password, Keys.ENTER)


def open_favourites(page):
    if not texts(page, "[data-testid^=scriptTitle-]"):
        click(page, "//*[@data-testid='navigationFavorites']")
    click(page, "//*[starts-with(@data-testid, 'expandFolder-causegraph')]")
    until(page, lambda: "A short story" in texts(page, "[data-testid^=scriptTitle-]"))
    return set(texts(page, "[data-testid^=scriptTitle-]"))


def run_favourite(page, title):
    click(page, f"//*[@data-testid='scriptTitle-{title}']/..//*[@title='Run']")


def assert_the_story_is_drawn_in_our_style(page):
    assert find(page, "g.node circle[fill='#56B4E9']")
    assert find(page, "g.relationship path[fill='#D55E00']")
    captions = {"".join(text.split()) for text in texts(page, "g.node")}
    assert {"Springflood", "thetownflooded", "openingthesluices"} <= captions


def test_the_guide_opens_with_its_contents_and_a_story_and_can_be_found_again(
    library, server, new_chromium, cli
):
    chromium = new_chromium
    library.import_graphs(flood())
    result = cli("browser", "--no-open")
    assert server.password not in result.output and str(server.password_file) in result.stderr
    log_in(chromium, server, result.stdout.strip())
    find(chromium, "pre.runnable i")
    titles = [recipe.title for recipe in cookbook().values()]
    assert texts(chromium, "a[play-topic]") == titles
    tour = "A short story", "Causes by kind", "A schema", "Similar stories", "Motifs of kinds"
    assert titles[:5] == list(tour)
    click(chromium, "//pre/i")
    assert_the_story_is_drawn_in_our_style(chromium)

    click(chromium, "//a[text()='A schema']")
    click(chromium, "//pre[contains(., '// A schema')]/i")
    until(chromium, lambda: "causegraph induce" in "".join(texts(chromium, "td")))
    click(chromium, "//a[text()='Similar stories']")
    until(chromium, lambda: "Similar stories" in texts(chromium, "h3"))
    assert "causegraph" not in texts(chromium, "h3")

    assert open_favourites(chromium) == {"A guide to these queries", *titles}
    assert max(map(len, titles)) <= 24  # The bar has room for no more.
    run_favourite(chromium, "A guide to these queries")
    until(chromium, lambda: "causegraph" in texts(chromium, "h3"))


def test_the_files_set_up_a_browser_that_has_nothing_of_ours(
    library, server, new_chromium, cli, tmp_path
):
    chromium = new_chromium
    library.import_graphs(flood())
    assert "favourites.zip" in cli("browser", "--files", tmp_path / "files").stderr
    own = """localStorage["neo4j.documents"] ??= '[{"id": "1", "content": ":style reset"}]'"""
    chromium.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": own})
    log_in(chromium, server, server.status().browser)
    # This address brings no favourites, but the server brings its style, so that is undone.
    stored = partial(chromium.execute_script, "return JSON.stringify(localStorage)")
    until(chromium, lambda: "56B4E9" in stored() and texts(chromium, "pre.runnable"))
    click(chromium, "//*[@data-testid='navigationFavorites']")
    run_favourite(chromium, ":style reset")
    until(chromium, lambda: "56B4E9" not in stored())
    for name, sign in ("style.grass", "56B4E9"), ("favourites.zip", "A short story"):
        assert sign not in stored()
        content = base64.b64encode((tmp_path / "files" / name).read_bytes()).decode()
        chromium.execute_script(_DROP, name, content)
        until(chromium, lambda sign=sign: sign in stored())
    titles = [recipe.title for recipe in cookbook().values()]
    assert open_favourites(chromium) == {":style reset", *titles}
    run_favourite(chromium, "A short story")
    assert_the_story_is_drawn_in_our_style(chromium)

    chromium.get((tmp_path / "files" / "guide.html").as_uri())
    assert texts(chromium, "nav a") == texts(chromium, "h3") == titles
    assert texts(chromium, "pre") == [recipe.pasteable() for recipe in cookbook().values()]
    click(chromium, "//a[text()='Root causes']")
    assert "heavy rain" in str(library.query(texts(chromium, ":target pre")[0]))

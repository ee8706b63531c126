"""A real Chromium."""

import shutil

import pytest
from selenium import webdriver


def _chromium():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    for flag in "headless", "no-sandbox", "disable-background-networking", "window-size=1400,1000":
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-dev-shm-usage")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as page:
        yield page


@pytest.fixture(scope="module")
def chromium():
    yield from _chromium()


@pytest.fixture
def new_chromium():
    """With a profile of its own, and so with nothing in its storage."""
    yield from _chromium()

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
OFFLINE = ("gpu", "quic", "background-networking", "component-update", "sync")


@pytest.fixture(scope="module")
def browser():
    found = os.environ.get("AFFRAY_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)
    if found is None:
        pytest.skip("no Chromium was found; install one, or name it in AFFRAY_BROWSER")
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in OFFLINE)]
        yield playwright.chromium.launch(executable_path=found, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards, nothing may have been logged, raised, fetched or popped up."""
    troubles, pages = [], []

    def open_page(path, width=1200):
        # A phone's browser leaves this much of its screen. Nothing glides, so all can be measured.
        size = {"width": width, "height": 664 if width < 500 else 800}
        page = browser.new_page(viewport=size, reduced_motion="reduce")
        address = Path(path).absolute().as_uri()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url == address or troubles.append(asked.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.close()
    assert troubles == []

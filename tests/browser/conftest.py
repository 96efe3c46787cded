import os

import pytest
from driver import NO_CHROMIUM, Dashboard, chromium
from playwright.sync_api import expect, sync_playwright
from served import Server

from fsviz.storage.store import Store

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    if not (path := chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def own_server(browser, tmp_path):
    """For tests that stop it."""
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture
def open_tab(browser):
    tabs = []

    def opened(address, **options):
        tabs.append(Dashboard(browser, address, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.context.close()
        tab.check()


@pytest.fixture(scope="session")
def kept_tab(browser):
    """A new tab would spend seconds on compiling plotly again."""
    return Dashboard(browser, "about:blank")


@pytest.fixture
def tab(kept_tab, server):
    yield kept_tab.visit(server.address)
    store = Store(server.folder)
    for record in store.records():  # or their shuffles would slow the next test
        if store.status(record.id).active:
            store.update(record.id, cancel=True)
    kept_tab.check()


@pytest.fixture(scope="session")
def coffee_address(kept_tab, server):
    kept_tab.visit(server.address).page.get_by_role("button", name="Instant coffee").click()
    kept_tab.wait_until_finished()
    return kept_tab.page.url


@pytest.fixture
def study(tab, coffee_address):
    tab.visit(coffee_address).wait_for_views()
    return tab

import os
import re
import shutil
import socket
import subprocess

import pytest
from made import ROOT, SAMPLES
from playwright.sync_api import expect
from served import Server

from fsviz.web.token import for_the_browser


@pytest.fixture
def proxied(browser, tmp_path):
    """nginx, with the configuration in the manual."""
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    location = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S
    )[1]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with Server(tmp_path / "data", prefix="/fsviz/", password="sesame") as server:
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        site = f"server {{ listen 127.0.0.1:{port}; {location.replace('8050', server.port)} }}"
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http "
            f"{{ access_log off; {folders} {site} }}"
        )
        proxy = subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        while not (tmp_path / "pid").exists():
            assert proxy.poll() is None
        yield f"http://127.0.0.1:{port}/fsviz/"
        proxy.terminate()
        proxy.wait(10)


def test_behind_nginx_under_a_prefix_with_a_password(proxied, open_tab):
    tab = open_tab(proxied, http_credentials={"username": "any", "password": "sesame"})
    tab.run(SAMPLES / "plastics.csv")  # larger than nginx takes by default
    tab.page.click("#cancel")
    tab.page.reload()
    tab.wait_for_views()
    tab.page.get_by_text("Export", exact=True).click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Bands").click()
    assert download.value.path().read_text("utf-8-sig").startswith("band,")
    assert [url for url in tab.requests if not url.startswith((proxied, "data:", "blob:"))] == []


def test_the_page_says_when_the_server_has_gone_and_carries_on(open_tab, own_server):
    tab = open_tab(own_server.address)
    tab.run(SAMPLES / "coffee.csv")
    own_server.process.kill()
    expect(tab.page.locator("body[data-lost]")).to_be_attached()
    own_server.start()
    tab.says("The study was interrupted")
    tab.page.click("#again")
    tab.wait_until_finished()
    expect(tab.page.locator("body[data-lost]")).to_have_count(0)
    tab.faults = [fault for fault in tab.faults if "did not respond" not in str(fault)]


def test_two_servers_on_one_computer_keep_their_own_sign_ins(open_tab, server, tmp_path):
    with Server(tmp_path / "data", token="") as other:
        tab = open_tab(server.address, signed_in=[other.address.split("/")[2]])
        tab.visit(other.address).says("Open fsviz by its link")
        with for_the_browser(other.link) as page:
            tab.visit(page).says("Or try a sample")
        assert tab.page.url == other.address
        tab.visit(server.address).says("Or try a sample")
        tab.visit(other.address).says("Or try a sample")

import re

from axe_playwright_python.sync_playwright import Axe
from made import SAMPLES
from playwright.sync_api import expect


def serious_faults(tab):
    found = Axe().run(tab.page).response["violations"]
    return [
        (fault["id"], node["html"][:200])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def unfold(tab):
    tab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")


def tab_to(tab, selector):
    for _ in range(80):
        tab.page.keyboard.press("Tab")
        if tab.page.evaluate("s => document.activeElement.matches(s)", selector):
            return
    raise AssertionError(f"The keyboard never reaches {selector}")


def test_the_start_guide_and_set_up_pages(tab, coffee_address):
    tab.page.wait_for_selector(".saved a")
    assert serious_faults(tab) == []
    tab.page.get_by_role("link", name="Guide").click()
    tab.page.wait_for_selector(".experiments .scatterlayer path")
    assert serious_faults(tab) == []
    tab.page.click(".brand")
    tab.upload(SAMPLES / "coffee.csv")
    tab.until("preview", "g.data.length")
    unfold(tab)
    assert serious_faults(tab) == []


def test_the_study_and_its_report(study, tmp_path):
    study.page.wait_for_selector(".bands")
    study.page.get_by_text("Export", exact=True).click()
    assert serious_faults(study) == []
    with study.page.expect_download() as download:
        study.page.get_by_role("link", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    study.page.goto((tmp_path / "report.html").as_uri())
    unfold(study)
    study.until("agreement", "g.data.length")
    assert serious_faults(study) == []


def test_the_keyboard_alone_runs_and_explores_a_study(open_tab, server):
    tab = open_tab(server.address, width=820)
    tab.page.wait_for_selector(".drop-zone")
    tab_to(tab, ".drop-zone")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.keyboard.press("Enter")
    chooser.value.set_files(SAMPLES / "coffee_rankings.csv")
    tab.page.wait_for_selector("#run")
    tab_to(tab, "#run")
    tab.page.keyboard.press("Enter")
    tab.wait_for_views()
    tab_to(tab, "#selectors input")
    tab.page.keyboard.press("Space")
    tab.until("map", "g.data.length == 3")
    tab_to(tab, "#measures summary")
    tab.page.keyboard.press("Enter")
    tab_to(tab, "#measures input")
    assert serious_faults(tab) == []
    tab.page.keyboard.press("Space")
    tab.until("stability", "!g.layout.xaxis2")
    tab.page.keyboard.press("Escape")
    tab_to(tab, "[role=slider]")
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.page.locator("#k-box")).to_have_value("19")
    tab_to(tab, "#tab input")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.page).to_have_url(re.compile("tab=trade_off"))
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 820

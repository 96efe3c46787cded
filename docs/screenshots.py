"""Takes the manual's pictures. From the root: python -m docs.screenshots"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # whose helpers import one another

from tests.driver import NO_CHROMIUM, Dashboard, chromium
from tests.served import Server

IMAGES = Path(__file__).parent / "images"
COFFEE = IMAGES.parents[1] / "sample_data" / "coffee.csv"


def save(name, target, **options):
    """`target` is a page, or an element of one."""
    page = getattr(target, "page", target)
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(2000)  # for plots to settle
    target.screenshot(path=IMAGES / f"{name}.png", **options)


def walk(tab, folder):
    page = tab.page
    page.wait_for_selector(".drop-zone")
    save("start", page, clip={"x": 190, "y": 50, "width": 1060, "height": 560})

    tab.upload(COFFEE)
    page.fill("#name", "Instant coffee")
    tab.choose("label:has-text('The values are') select", "absorbance")
    save("setup", page)

    page.click("#run")
    tab.wait_until_finished()
    tab.says("reliable signal")
    save("study", page)

    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_text("Report, with methods").click()
    download.value.save_as(folder / "report.html")

    page.reload()
    tab.wait_for_views()
    page.add_style_tag(content=".toolbar { position: static !important }")
    save("bands", page.locator(".details"))
    page.click(".bands button")
    page.get_by_label("Difference").check()
    tab.until("values", "g.data.length")
    save("spectrum", page.locator(".panel:has(#spectrum)"))
    tab.open("model")
    tab.until("detail", "g.data.length")
    save("model", page.locator(".details"))

    page.set_viewport_size({"width": 1100, "height": 900})
    page.goto((folder / "report.html").as_uri())
    save("report", page)


def calibrate(tab):
    page = tab.page
    page.set_viewport_size({"width": 1280, "height": 900})
    tab.upload(COFFEE.with_name("corn.csv"))
    for count, name in enumerate(("Oil", "Protein", "Starch"), 2):
        tab.choose('[id=\'{"choice":"properties"}\']', name)
        page.get_by_text(f"for each of {count} properties").wait_for()
    page.click("#run")
    page.locator(".overview tbody tr").nth(3).wait_for(timeout=180_000)
    page.select_option("#shared-most", label="6")
    page.fill("#filter-width", "10")
    page.click("#choose-filters")
    page.get_by_text("It needs 6 filters").wait_for(timeout=300_000)
    page.locator("#properties-progress .progress").first.wait_for(state="detached", timeout=300_000)
    expect(page.locator(".overview.stale")).to_have_count(0, timeout=60_000)
    save("filters", page, clip={"x": 0, "y": 0, "width": 1280, "height": 760})


def main():
    if not (path := chromium()):
        sys.exit(NO_CHROMIUM)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data", host="127.0.0.1") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=path)
        walk(Dashboard(browser, server.address), Path(folder))
        calibrate(Dashboard(browser, server.address))


if __name__ == "__main__":
    main()

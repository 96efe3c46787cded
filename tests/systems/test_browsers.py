"""The main path in Firefox, and in WebKit, which is Safari's engine."""

import base64
import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from made import SAMPLES
from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import Select, WebDriverWait
from served import Server

# WebDriver cannot reach the system's dialogs, so the page keeps what it would hand to them.
WITHOUT_DIALOGS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
HTMLInputElement.prototype.click = function () { this.id = "chooser"; document.body.append(this); };
HTMLAnchorElement.prototype.click = function () { window.saved = this.href; };
const address = URL.createObjectURL;
URL.createObjectURL = (blob) => { const url = address(blob); (window.blobs ??= {})[url] = blob; return url; };
"""  # noqa: E501
SAVED = """
const reader = new FileReader();
reader.onload = () => arguments[0](reader.result.split(",")[1]);
reader.readAsDataURL(blobs[saved]);
window.saved = null;
"""
STAGED_DROP = """
const entry = ([path, content]) => {
  const batches = [content, []];
  return {
    fullPath: path,
    isFile: typeof content === "string",
    file: (done) => done(new File([content], path.split("/").at(-1))),
    createReader: () => ({ readEntries: (done) => done(batches.shift().map(entry)) }),
  };
};
const dataTransfer = { items: [{ webkitGetAsEntry: () => entry(arguments[0]) }] };
document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
"""


def tree(path, root):
    inside = [tree(each, root) for each in path.iterdir()] if path.is_dir() else path.read_text()
    return [f"/{path.relative_to(root)}", inside]


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


class Tab:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script

    def wait(self, condition, words, seconds=90):
        passing = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.driver, seconds, 0.5, passing).until(lambda _: condition(), words)

    def find(self, selector, seconds=90):
        return self.wait(
            lambda: self.driver.find_element("css selector", selector), selector, seconds
        )

    def click(self, selector):
        self.script("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def until(self, expression):
        return self.wait(lambda: self.script(f"return {expression}"), expression)

    def plot(self, graph, expression):
        g = f"document.querySelector('#{graph} .js-plotly-plot')"
        return self.until(f"(g => g?.data && ({expression}))({g})")

    def says(self, text):
        self.wait(lambda: text in self.script("return document.body.textContent"), text)

    def figure(self, name, format):
        self.click(f"[data-figure={name}][data-format={format}]")
        self.until("window.saved")
        return base64.b64decode(self.driver.execute_async_script(SAVED))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_rect(0, 0, 1440, 1000)
        yield driver


@pytest.fixture
def tab(driver, server, tmp_path):
    driver.get(server.link)
    tab = Tab(driver)
    tab.find(".drop-zone")
    tab.script(WITHOUT_DIALOGS)
    yield tab
    driver.save_screenshot(tmp_path / "last.png")
    assert not tab.script("return faults")


def test_from_an_upload_to_an_export(tab):
    tab.click(".drop-zone")
    tab.find("#chooser").send_keys(str(SAMPLES / "coffee.csv"))
    tab.says("56 spectra, 286 wavenumbers")

    tab.says("first views in")  # until then the page still moves
    tab.plot("preview", "g.data.length")
    tab.click("#preprocessing > summary")
    tab.until("document.getElementById('preprocessing').open")
    tab.script("document.getElementById('add-step').scrollIntoView({block: 'center'})")
    Select(tab.find("#add-step")).select_by_visible_text("Keep a range")
    tab.find(".steps input")
    boxes = tab.driver.find_elements("css selector", ".steps input")
    for box, typed in zip(boxes, ("1600", "1752,5"), strict=True):
        box.send_keys(typed)
    tab.click("#run")
    tab.find("#map .point", seconds=900)  # the first study waits for the compiler
    # The file has a point at 1752.385, which 1752 would leave out.
    tab.says("40 wavenumbers from 1752 to 1602")

    slider, k = tab.find("input[type=range]"), "document.getElementById('k-box').value"
    first = tab.until(k)
    ActionChains(tab.driver).drag_and_drop_by_offset(slider, 100, 0).perform()
    tab.plot("stability", f"+{k} > {first} && g.layout.shapes[0].x0 == {k}")
    tab.plot("map", f"g.layout.annotations[0].text.includes(`k = ${{{k}}} `)")
    assert tab.plot("map", "g.querySelectorAll('.scatterlayer .point').length") >= 6 * 50

    svg = tab.figure("spectrum", "svg").decode()
    assert 'width="180mm"' in svg and "Wavenumber (cm⁻¹)" in svg
    png = Image.open(io.BytesIO(tab.figure("map", "png")))
    assert png.width / 600 * 25.4 == pytest.approx(180, abs=0.1)
    assert png.convert("L").getextrema()[0] < 100  # not blank
    link = tab.find("a.export[href*='bands.csv']").get_attribute("href")
    fetch = "fetch(arguments[0]).then((answer) => answer.text()).then(arguments[1])"
    assert tab.driver.execute_async_script(fetch, link).startswith("band,")


def test_a_dropped_folder_gives_its_classes(tab, tmp_path):
    rng = np.random.default_rng(0)
    for i in range(12):
        folder = tmp_path / "Blätter" / ("chêne", "elm")[i % 2]
        folder.mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / f"{i}.txt", np.c_[np.arange(1000, 1060, 2), rng.random(30)], "%g")
    source = ["/usr/bin/python3", Path(__file__).with_name("drag.py"), folder.parent.as_uri()]
    with subprocess.Popen(source, stdout=subprocess.PIPE) as window:
        try:
            window.stdout.readline()
            path = [f"mousemove {x} 50 sleep 0.3" for x in (1530, 1480, 1400, 1000)]
            path += [f"mousemove 700 {y} sleep 0.5" for y in (300, 350, 360)]
            moves = f"mousemove 1550 50 sleep 1 mousedown 1 {' '.join(path)} mouseup 1"
            subprocess.run(["xdotool", *moves.split()], check=True)
            if isinstance(tab.driver, webdriver.WebKitGTK):  # unlike Safari, it withholds the files
                tab.says("No files arrived")
                tab.script(STAGED_DROP, tree(folder.parent, tmp_path))
            tab.says("12 spectra")
        finally:
            window.terminate()
    tab.says("chêne (6) and elm (6)")

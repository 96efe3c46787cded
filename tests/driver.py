"""The dashboard in a browser tab, as a user handles it."""

import os
import shutil

from client import TOKEN
from playwright.sync_api import expect

COMPILING = 180_000  # ms: a first study may have to wait for the kernels
PATIENCE = 60_000
NO_CHROMIUM = "No Chromium on PATH; install it, or set CHROMIUM to its path."
WATCH_BANNERS = """new MutationObserver(() => {
  for (const banner of document.querySelectorAll(".message.error")) sawBanner(banner.textContent);
}).observe(document, { childList: true, subtree: true })"""
GROUPS = "bands pairs", "trade_off forecast error agreement tables", "model filters pls", "samples"
GROUP_OF = {tab: place for place, tabs in enumerate(GROUPS) for tab in tabs.split()}


def chromium():
    quickest = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (quickest, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Dashboard:
    def __init__(self, browser, address, width=1440, signed_in=(), **options):
        self.page = browser.new_context(
            viewport={"width": width, "height": 900}, **options
        ).new_page()
        self.faults, self.requests, self.signed_in = [], [], set(signed_in)
        self.banners, self.asked_for = set(), []
        self.page.expose_function("sawBanner", lambda text: self.banners.add(text))
        self.page.add_init_script(WATCH_BANNERS)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", self._logged)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("filechooser", lambda _: None)  # early, or a quick key press beats it
        self.visit(address)

    def _logged(self, message):
        """A refused request is logged too, and many tests ask for one."""
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def visit(self, address):
        self.faults.clear()
        self.requests.clear()
        if address.startswith("http") and (site := address.split("/")[2]) not in self.signed_in:
            self.signed_in.add(site)
            address += f"{'&' if '?' in address else '?'}token={TOKEN}"
        self.page.goto(address)
        return self

    def upload(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.click(".drop-zone")
        chooser.value.set_files(paths)

    def add_test(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.click("#add-test")
        chooser.value.set_files(path)

    def run(self, *paths):
        self.upload(*paths)
        self.agree_and_run()
        self.wait_for_views()

    def agree_and_run(self):
        """Every open question gets the answer that is shown."""
        self.page.wait_for_selector("#run")
        boxes = self.page.locator(".confirm input")
        while count := boxes.count():
            boxes.first.click()
            expect(boxes).not_to_have_count(count)
        self.page.click("#run")

    def point(self, column, role):
        self.page.select_option(f'select[data-column="{column}"]', label=role)

    def wait_for_views(self):
        self.page.wait_for_selector("#map .point", timeout=COMPILING)
        for name in ("stability", "spectrum"):
            self.until(name, "g.data.length")

    def wait_until_finished(self):
        self.page.wait_for_selector(".progress.finished", state="attached", timeout=COMPILING)
        self.wait_for_views()

    def read(self, graph, expression):
        """A JavaScript expression of `g`, the plot."""
        return self.page.evaluate(_about(graph, expression))

    def until(self, graph, expression):
        self.page.wait_for_function(_about(graph, expression), timeout=PATIENCE)

    def pixel(self, graph, x, y):
        """Where a point of the first subplot is on the screen."""
        self.page.locator(f"#{graph}").evaluate("e => e.scrollIntoView({block: 'center'})")
        left = f"box.x + f.xaxis._offset + f.xaxis.d2p({x})"
        top = f"box.y + f.yaxis._offset + f.yaxis.d2p({y})"
        return self.read(
            graph, f"((box, f) => [{left}, {top}])(g.getBoundingClientRect(), g._fullLayout)"
        )

    def click_at(self, graph, x, y):
        left, top = self.pixel(graph, x, y)
        self.page.mouse.move(left, top)
        self.page.wait_for_selector(f"#{graph} .hoverlayer > g")
        self.page.mouse.click(left, top)

    def drag(self, graph, *points):
        start, *path = (self.pixel(graph, *point) for point in points)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for pixel in path:
            self.page.mouse.move(*pixel, steps=4)
        self.page.mouse.up()

    def set_k(self, k):
        self.page.fill("#k-box", str(k))
        self.until("stability", f"g.layout.shapes[0].x0 == {k}")

    def choose(self, menu, label):
        """`menu` is a selector for a menu of one choice, or of several."""
        control = self.page.locator(menu)
        if control.evaluate("e => e.matches('select')"):
            control.select_option(label=label)
        else:
            control.locator("summary").click()
            control.get_by_text(label, exact=True).click()
            self.page.keyboard.press("Escape")

    def remembers(self, **choice):
        """Waits until the set-up's entry in the history holds this answer about the reading."""
        self.page.wait_for_function(
            """([name, text]) => String(
                history.state?.typed.find((kept) => kept.id == "choices").value[name]
            ).includes(text)""",
            arg=list(*choice.items()),
        )

    def open(self, tab):
        """One of the details, by its name in the address."""
        self.page.locator("#tab .groups input").nth(GROUP_OF[tab]).check()
        own = self.page.locator(f"#tab .switch input[value={tab}]")
        own.wait_for(state="attached")
        if own.is_visible():
            own.check()

    def open_findings(self):
        self.page.click("#findings > summary")

    def refuses(self, text):
        """An error that the test has asked for. Any other fails it."""
        self.asked_for.append(text)
        expect(self.page.locator(".message.error", has_text=text).first).to_be_visible()

    def check(self):
        unasked = [b for b in self.banners if not any(text in b for text in self.asked_for)]
        self.banners.clear()
        self.asked_for.clear()
        assert not self.faults + unasked, self.faults + unasked

    def says(self, text):
        expect(self.page.locator("body")).to_contain_text(text)


def _about(graph, expression):
    plot = f"document.querySelector('#{graph} .js-plotly-plot')"
    return f"() => {{ const g = {plot}; return g?.data && ({expression}); }}"

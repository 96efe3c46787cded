import re

import pandas as pd
import pytest
from driver import COMPILING
from made import SAMPLES
from playwright.sync_api import expect

LABELS = ["χ²", "Info gain", "Gain ratio", "ReliefF", "1R", "SVM-RFE", "ANOVA F", "Shrinkage LDA"]
STEP = (1910.644 - 810.548) / 285


STRIPS = "g.layout.yaxis.ticktext.filter(label => label != 'Confirmed')"


@pytest.fixture
def study(study):
    study.page.get_by_label("By selector").check()
    study.until("spectrum", f"{STRIPS}.length == 8")
    return study


def marked(label):
    """An expression for how many points of the coffee spectrum a strip marks as its top k."""
    path = f"(g.layout.shapes?.find(s => s.name == '{label}')?.path ?? '')"
    boxes = f"[...{path}.matchAll(/M([0-9.]+),.*?H([0-9.]+)/g)]"
    return f"Math.round({boxes}.reduce((sum, box) => sum + (box[2] - box[1]), 0) / {STEP})"


def test_an_upload_gives_every_view_of_every_default_selector(tab, server):
    tab.upload(SAMPLES / "plastics.csv")
    tab.says("134 spectra, 1869 wavenumbers from 4002 to 399 cm⁻¹, classes HDPE (67) and LDPE (67)")
    tab.agree_and_run()
    tab.wait_for_views()
    assert set(LABELS) < set(tab.read("stability", "g.data.map(t => t.name)"))
    assert tab.read("map", "g.data.map(t => t.x.length)") == [50] * len(LABELS) + [1]
    assert tab.read("spectrum", "g.layout.xaxis.range") == pytest.approx(
        [4001.57, 399.19], abs=0.01
    )
    for view in ("stability", "map", "spectrum"):  # on one screen, even with the progress bar
        box = tab.page.locator(f"#{view}").bounding_box()
        assert box["y"] > 0 and box["y"] + box["height"] <= 900
    tab.open("tables")
    tab.says("Stability of whole rankings")
    tab.page.click("#cancel")
    assert all(url.startswith((server.address, "data:", "blob:")) for url in tab.requests)
    expect(
        tab.page.locator(".modebar-btn[data-title*='hare'], .modebar-btn[data-title*='loud']")
    ).to_have_count(0)


def test_the_browsers_own_built_ins_are_left_alone(study):
    assert "[native code]" in study.page.evaluate("String(parseFloat)")


def test_every_view_follows_k(study):
    study.open("tables")
    study.set_k(7)
    study.says("At k = 7,")
    study.until("spectrum", f"{marked('ReliefF')} == 7")
    study.until("map", "g.layout.annotations[0].text.includes('k = 7 ')")
    study.says("7 (current)")
    study.page.get_by_role("slider").press("ArrowRight")
    expect(study.page.locator("#k-box")).to_have_value("8")
    study.click_at("stability", 10, 0.5)  # larger values of k are barely a pixel apart
    study.until("spectrum", f"{marked('ReliefF')} == 10")


def test_a_selector_leaves_every_view_and_the_others_keep_their_colours(study):
    colour = "g.data.find(t => t.name == 'SVM-RFE').line.color"
    before = study.read("stability", colour)
    study.page.locator("#selectors").get_by_text("ReliefF").click(force=True)
    study.until("spectrum", "!g.layout.yaxis.ticktext.includes('ReliefF')")
    for graph in ("stability", "map"):
        study.until(graph, "!g.data.some(t => t.name.includes('ReliefF'))")
    assert study.read("stability", colour) == before


def test_a_click_on_a_run_shows_its_top_k(study):
    study.click_at("map", *study.read("map", "[g.data[5].x[0], g.data[5].y[0]]"))
    study.until("spectrum", f"{STRIPS}.at(-1).startsWith('SVM-RFE, run')")
    label = study.read("spectrum", f"{STRIPS}.at(-1)")
    assert study.read("spectrum", marked(label)) == 20
    study.page.click("#unpick")
    study.until("spectrum", f"{STRIPS}.length == 8")


def test_a_lasso_shows_the_median_of_its_runs(study):
    x, y = study.read("map", "[g.data[3].x, g.data[3].y]")
    left, right, low, high = min(x) - 0.01, max(x) + 0.01, min(y) - 0.01, max(y) + 0.01
    study.drag("map", (left, low), (left, high), (right, high), (right, low), (left, low))
    study.until("spectrum", f"parseInt({STRIPS}.at(-1)) >= 50")
    study.says("picked runs")


def test_zoom_survives_other_actions_and_a_reload(study):
    study.drag("spectrum", (1500, 2.5), (1200, 2.5))
    study.until("spectrum", "g.layout.xaxis.range[0] < 1510")
    study.set_k(5)
    study.page.locator("#selectors").get_by_text("1R").click(force=True)
    study.until("spectrum", f"{STRIPS}.length == 7 && {marked('ReliefF')} == 5")
    assert study.read("spectrum", "g.layout.xaxis.range") == pytest.approx([1500, 1200], abs=3)
    expect(study.page).to_have_url(re.compile("k=5&selectors=0,1,2,3,5.*zoom="))
    study.page.reload()
    study.wait_for_views()
    assert study.read("spectrum", "g.layout.xaxis.range") == pytest.approx([1500, 1200], abs=3)


def test_a_change_is_in_the_address_at_once_and_so_is_the_end_of_a_long_drag(tab):
    write = "dash_clientside.view.writeAddress(['k'], [], [k])"
    tab.says("Instant coffee")
    assert tab.page.evaluate(f"k => ({write}, location.search)", 7) == "?k=7"
    tab.page.evaluate(f"for (let k = 1; k <= 500; k++) {write}")  # Chromium takes 200 at once
    expect(tab.page).to_have_url(re.compile("k=500$"))


def test_the_address_holds_the_view(study):
    study.set_k(33)
    study.choose("#map-measure", "Spearman")
    study.page.locator(".panel:has(#map)").get_by_label("Selectors", exact=True).check()
    study.page.get_by_label("3D").check()
    study.until("map", "g.data[0].type == 'scatter3d' && g.data[0].x.length == 1")
    expect(study.page).to_have_url(re.compile("map_dimensions=3"))
    copy = study.visit(study.page.url)
    copy.until(
        "map",
        "g.data[0]?.type == 'scatter3d' && g.layout.annotations[0].text.startsWith('Spearman')",
    )
    expect(copy.page.locator("#k-box")).to_have_value("33")


def test_the_curves_and_the_map_follow_the_measures(study):
    study.choose("#measures", "Kuncheva")
    study.until("stability", "g.layout.shapes.length == 1")
    study.until("map", "g.layout.annotations[0].text.startsWith('Jensen-Shannon')")


def test_rankings_get_the_same_views(tab):
    tab.run(SAMPLES / "coffee_rankings.csv")
    tab.says("Rank profile")
    tab.open("error")
    tab.says("This needs the labelled samples")
    assert tab.read("map", "g.data.map(t => t.x.length)") == [20, 20, 20, 1]


def test_a_click_on_a_band_zooms_the_spectrum(study):
    whole = study.read("spectrum", "g.layout.yaxis2.range[1] - g.layout.yaxis2.range[0]")
    row = study.page.locator(".bands [data-from]").first
    high, low = map(float, row.get_by_role("button").inner_text().split("–"))
    at = float(row.get_attribute("data-at"))
    row.get_by_role("button").click()
    study.until("spectrum", "g.layout.xaxis.range[0] - g.layout.xaxis.range[1] < 500")
    left, right = study.read("spectrum", "g.layout.xaxis.range")
    assert right < low <= high < left
    assert study.read("spectrum", "g.layout.yaxis2.range[1] - g.layout.yaxis2.range[0]") < whole
    study.until("values", "g.layout.yaxis.title?.text.endsWith(', corrected')")
    study.page.click("#bands-on input[value=raw]")
    study.until("values", "!g.layout.yaxis.title.text.endsWith(', corrected')")
    coffee = pd.read_csv(SAMPLES / "coffee.csv")
    column = next(name for name in coffee.columns[2:] if abs(float(name) - at) < 0.01)
    points = study.read("values", "g._fullData.filter(t => t.mode == 'markers').map(t => [...t.y])")
    assert points == [pytest.approx(each.tolist()) for _, each in coffee.groupby("class")[column]]
    expect(study.page.locator("#whole")).to_be_in_viewport()
    study.page.click("#whole")
    expect(study.page.locator("#values")).to_be_hidden()
    study.until("spectrum", "g.layout.xaxis.range[0] - g.layout.xaxis.range[1] > 1000")


def test_one_click_applies_the_suggestion(study):
    study.says("reliable signal")
    assert study.read("stability", "g.data.some(t => t.name == 'Shuffled labels')")
    study.open_findings()
    button = study.page.locator(".findings button[data-k]")
    k = button.get_attribute("data-k")
    button.click()
    study.until("spectrum", f"{STRIPS}.length == 1")
    study.until("stability", f"g.layout.shapes[0].x0 == {k}")
    study.page.get_by_role("button", name="Show all").click()
    study.until("spectrum", f"{STRIPS}.length == 8")


@pytest.mark.parametrize(
    ("name", "trace"),
    [
        ("error", "All features"),
        ("trade_off", "SVM-RFE"),
    ],
)
def test_the_error_tabs(study, name, trace):
    study.open(name)
    study.until("detail", f"g.data.some(t => t.name == '{trace}')")


def test_the_tolerance_has_its_control_beside_k(study):
    expect(study.page.locator("#tolerance")).to_be_hidden()
    study.choose("#measures", "Within ± δ")
    study.page.fill("#tolerance", "12")
    study.until("stability", "g.layout.annotations.some(a => a.text.includes('Within ± 12 cm⁻¹'))")
    study.says("A wider δ can lower stability")
    study.page.fill("#tolerance", "2000,5")
    study.until("stability", "g.layout.annotations.some(a => a.text.startsWith('No value'))")
    study.choose("#map-measure", "Within ± δ")
    study.until("map", "g.layout.annotations[0].text.startsWith('No map')")
    assert not re.search(r"\bnan\b", study.page.locator("body").inner_text(), re.I)


def test_named_features_follow_k(tab):
    tab.run(SAMPLES / "layouts/scores_in_columns.csv")
    squares = (
        "[...g.querySelectorAll('.trace:first-child .point')].filter(p => p.getBBox().width > 12)"
    )
    for k in (2, 5):
        tab.set_k(k)
        tab.until("spectrum", f"{squares}.length == {k}")


def test_a_k_that_is_no_whole_number_never_reaches_the_views(study):
    box = study.page.locator("#k-box")
    for typed, k in (("7.5", 8), ("12,2", 12), ("9999", 285)):
        box.fill(typed)
        expect(box).to_have_value(str(k))
    for typed in ("", "many"):
        box.fill(typed)
        box.blur()
        expect(box).to_have_value("285")
    expect(study.page).to_have_url(re.compile(r"\?k=285&"))


def test_the_difference_of_the_class_means(study):
    study.page.get_by_label("Difference").check()
    expect(study.page.get_by_text("as the bands are")).to_be_visible()
    study.page.locator(".bands-on").get_by_label("Raw").check()
    means = pd.read_csv(SAMPLES / "coffee.csv").groupby("class").mean(numeric_only=True)
    wanted = (means.loc["Robusta"] - means.loc["Arabica"]).tolist()[-286:]
    line = "g._fullData.find(t => t.name == 'Robusta − Arabica')"
    study.until("spectrum", f"Math.abs({line}?.y[0] - {wanted[0]}) < 1e-5")
    assert study.read("spectrum", f"[...{line}.y]") == pytest.approx(wanted, abs=1e-5)
    mean = "g.layout.shapes.filter(s => s.yref == 'y2' && s.path).map(s => s.path).join('')"
    heights = study.read("spectrum", f"[...{mean}.matchAll(/,(-?[0-9.e-]+)/g)].map(m => +m[1])")
    assert (
        min(wanted) - 0.01
        <= min(heights, default=0)
        <= max(heights, default=0)
        <= max(wanted) + 0.01
    )
    study.page.get_by_label("Scores").check()
    study.says("Scores along the axis")
    assert set(LABELS) <= set(
        study.read("spectrum", "g.data.filter(t => t.showlegend).map(t => t.name)")
    )


def test_captions_and_findings_follow_the_measures_and_references(study):
    hint = study.page.locator(".panel:has(#stability) .hint")
    expect(hint).to_contain_text("Thin: ")
    study.choose("#overlays", "Shuffled labels")
    expect(hint).not_to_contain_text("Thin: ")
    for label in ("Canberra (distance)", "Kuncheva", "Jensen-Shannon"):
        study.choose("#measures", label)
    expect(hint).to_contain_text("Low is stable")
    expect(study.page.locator(".findings")).to_contain_text("Canberra")
    expect(study.page.locator(".findings")).not_to_contain_text("Kuncheva")


def test_each_term_leads_to_its_place_in_the_guide(study):
    study.page.wait_for_selector(".bands")
    places = study.page.locator("a[target=guide]").evaluate_all("links => links.map(a => a.hash)")
    assert len(set(places)) > 8
    with study.page.context.expect_page() as opened:
        study.page.get_by_role("link", name="median rank").click()
    expect(opened.value.locator("#median-rank")).to_be_in_viewport()
    assert [place for place in places if not opened.value.locator(place).count()] == []
    opened.value.close()


def test_the_wheel_scrolls_past_a_3d_map_whose_tools_are_its_own(study):
    study.page.get_by_label("3D").check()
    study.until("map", "g.data[0].type == 'scatter3d'")
    expect(study.page.locator("#map [data-title*=Lasso]")).to_have_count(0)
    expect(study.page.locator("#map [data-title*='Reset camera']")).to_have_count(1)
    study.page.locator("#map").hover()
    study.page.mouse.wheel(0, 200)
    study.page.wait_for_function("scrollY > 100")


def test_a_swipe_over_a_plot_scrolls_the_page(open_tab, coffee_address):
    tab = open_tab(coffee_address, width=820, has_touch=True)
    tab.wait_for_views()
    before, box = (
        tab.read("stability", "g.layout.xaxis.range"),
        tab.page.locator("#stability").bounding_box(),
    )
    touch, x, y = tab.page.context.new_cdp_session(tab.page), box["x"] + 150, box["y"] + 200
    moves = [("touchMove", [{"x": x + step / 3, "y": y - step}]) for step in range(10, 160, 10)]
    for kind, points in [("touchStart", [{"x": x, "y": y}]), *moves, ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.page.wait_for_function("scrollY > 50")
    assert tab.read("stability", "g.layout.xaxis.range") == before


def test_every_view_catches_up_after_a_lost_connection(open_tab, coffee_address):
    tab = open_tab(coffee_address)
    tab.wait_for_views()
    tab.page.context.set_offline(True)
    tab.page.fill("#k-box", "7")
    tab.says("fsviz is not answering")
    tab.page.context.set_offline(False)
    tab.says("At k = 7,")
    tab.until("stability", "g.layout.shapes[0].x0 == 7")
    tab.says("Bars mark the top 7")
    tab.faults = [fault for fault in tab.faults if "did not respond" not in str(fault)]


@pytest.mark.parametrize("answer", [{"status": 403}, {"content_type": "text/html", "body": "<p>"}])
def test_a_lapsed_sign_in_is_named(open_tab, coffee_address, answer):
    tab = open_tab(coffee_address)
    tab.wait_for_views()
    tab.page.route("**", lambda route: route.fulfill(**answer))
    tab.page.fill("#k-box", "7")
    tab.says("Your sign-in has lapsed")
    tab.page.context.close()
    tab.faults.clear()  # Dash throws on a page that is no answer


def test_every_reset_of_the_spectrum_brings_back_all_of_it(study):
    whole = study.read("spectrum", "[g._fullLayout.xaxis.range, g._fullLayout.yaxis2.range]")
    for reset in ("button", "double click", "button"):
        study.page.click(".bands button")
        study.until(
            "spectrum",
            "Math.abs(g._fullLayout.xaxis.range[0] - g._fullLayout.xaxis.range[1]) < 300",
        )
        expect(study.page).to_have_url(re.compile("zoom="))
        if reset == "button":
            study.page.locator("#spectrum [data-title='Reset axes']").dispatch_event("click")
        else:
            study.page.mouse.dblclick(*study.pixel("spectrum", 1700, 0.5))
        ranges = "[g._fullLayout.xaxis.range, g._fullLayout.yaxis2.range]"
        study.until("spectrum", f"String({ranges}) == String({whole})")
        expect(study.page).not_to_have_url(re.compile("zoom="))
    study.page.click("#whole")
    expect(study.page.locator("#values")).to_be_hidden()
    study.page.mouse.dblclick(*study.pixel("spectrum", 1700, 0.5))
    study.set_k(9)
    expect(study.page.locator("#values")).to_be_hidden()


def test_a_wide_table_of_the_model_is_not_cut(tab):
    tab.page.get_by_role("button", name="Corn").click()
    tab.open("model")
    tab.page.get_by_text("This model, test set").wait_for(timeout=COMPILING)
    for table in tab.page.locator(".detail .scroll").all():
        assert table.evaluate("e => e.scrollWidth <= e.clientWidth + 1")


@pytest.mark.parametrize("width", [1440, 1280, 390])
def test_nothing_is_cut_short_or_crushed(open_tab, coffee_address, width):
    tab = open_tab(f"{coffee_address.split('?')[0]}?tab=model", width=width)
    tab.wait_for_views()
    tab.says("Figures of merit")
    overflows = "e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1"
    parts = ".tile > *" if width < 1000 else ".tile > *, .detail .scroll"
    assert not any(each.evaluate(overflows) for each in tab.page.locator(parts).all())
    assert tab.read("stability", "g._fullLayout.xaxis._length") > 180
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_three_views_get_the_screen(tab, coffee_address):
    tab.visit(coffee_address).wait_for_views()
    tab.says("Corrected balanced error")
    plots = tab.page.locator(":is(#stability, #map, #spectrum) .nsewdrag")
    areas = plots.evaluate_all("each => each.map(e => e.getBoundingClientRect().toJSON())")
    assert all(box["y"] + box["height"] < 900 for box in areas)
    assert sum(box["width"] * box["height"] for box in areas) >= 0.4 * 1440 * 900
    assert tab.read("spectrum", "g._fullLayout.yaxis2._length") >= 220


def test_references_that_come_and_go_leave_each_curve_its_selector(tab, coffee_address):
    tab.visit(coffee_address).wait_for_views()
    for overlays in ([], ["separate", "random", "shuffled"]):
        tab.page.evaluate("value => dash_clientside.set_props('overlays', {value})", overlays)
        drawn = "g.data.some((trace) => trace.name === 'Shuffled labels')"
        tab.until("stability", drawn if overlays else f"!{drawn}")
        kept = "g.data.every((trace, i) => !trace.uid || g._fullData[i].uid === trace.uid)"
        assert tab.read("stability", kept)


def test_pointing_at_a_selector_lifts_it_in_all_three_views(tab, coffee_address):
    tab.visit(coffee_address).wait_for_views()
    tab.page.locator("#selectors label", has_text="SVM-RFE").hover()
    for graph in ("stability", "map"):
        traces = tab.page.locator(f"#{graph} .scatterlayer .trace")
        expect(traces.and_(tab.page.locator("[class*=_s5_]")).last).to_have_css("opacity", "1")
        expect(traces.and_(tab.page.locator("[class*=_s0_]")).last).to_have_css("opacity", "0.1")
    tab.until("spectrum", "JSON.stringify(g.layout).includes('SVM-RFE')")
    tab.page.hover(".brand")
    tab.until("spectrum", "!JSON.stringify(g.layout).includes('SVM-RFE')")

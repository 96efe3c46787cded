import re

import pytest
from made import SAMPLES
from playwright.sync_api import expect

LABELS = ["χ²", "Info gain", "Gain ratio", "ReliefF", "1R", "SVM-RFE"]
STEP = (1910.644 - 810.548) / 285


def marked(label):
    """An expression for how many points of the coffee spectrum a strip marks as its top k."""
    path = f"(g.layout.shapes.find(s => s.name == '{label}')?.path ?? '')"
    boxes = f"[...{path}.matchAll(/M([0-9.]+),.*?H([0-9.]+)/g)]"
    return f"Math.round({boxes}.reduce((sum, box) => sum + (box[2] - box[1]), 0) / {STEP})"


def test_an_upload_gives_every_view_of_all_six_selectors(tab, server):
    tab.upload(SAMPLES / "plastics.csv")
    tab.says("134 spectra, 1869 wavenumbers from 4002 to 399 cm⁻¹, classes HDPE (67) and LDPE (67)")
    tab.page.click("#run")
    tab.wait_for_views()
    assert set(LABELS) < set(tab.read("stability", "g.data.map(t => t.name)"))
    assert tab.read("map", "g.data.map(t => t.x.length)") == [50] * 6 + [1]
    assert tab.read("spectrum", "g.layout.xaxis.range") == pytest.approx(
        [4001.57, 399.19], abs=0.01
    )
    tab.page.get_by_label("Tables").check()
    tab.says("Stability of whole rankings")
    tab.page.click("#cancel")
    assert tab.page.locator(".side-by-side").evaluate("e => e.getBoundingClientRect().bottom") < 900
    assert all(url.startswith((server.address, "data:", "blob:")) for url in tab.requests)
    expect(
        tab.page.locator(".modebar-btn[data-title*='hare'], .modebar-btn[data-title*='loud']")
    ).to_have_count(0)


def test_the_browsers_own_built_ins_are_left_alone(study):
    assert "[native code]" in study.page.evaluate("String(parseFloat)")


def test_every_view_follows_k(study):
    study.page.get_by_label("Tables").check()
    study.set_k(7)
    study.says("At k = 7,")
    study.until("spectrum", f"{marked('ReliefF')} == 7")
    study.until("map", "g.layout.annotations[0].text.includes('k = 7 ')")
    study.says("7 (current)")
    study.page.get_by_role("slider").press("ArrowRight")
    expect(study.page.locator("#k-box")).to_have_value("8")
    study.click_at("stability", 30, 0.5)
    study.until("spectrum", f"{marked('ReliefF')} == 30")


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
    study.until("spectrum", "g.layout.yaxis.ticktext[0].startsWith('SVM-RFE, run')")
    label = study.read("spectrum", "g.layout.yaxis.ticktext[0]")
    assert study.read("spectrum", marked(label)) == 20
    study.page.click("#unpick")
    study.until("spectrum", "g.layout.yaxis.ticktext.length == 6")


def test_a_lasso_shows_the_median_of_its_runs(study):
    x, y = study.read("map", "[g.data[3].x, g.data[3].y]")
    left, right, low, high = min(x) - 0.01, max(x) + 0.01, min(y) - 0.01, max(y) + 0.01
    study.drag("map", (left, low), (left, high), (right, high), (right, low), (left, low))
    study.until("spectrum", "parseInt(g.layout.yaxis.ticktext[0]) >= 50")
    study.says("picked runs")


def test_zoom_survives_other_actions(study):
    study.drag("spectrum", (1500, 2.5), (1200, 2.5))
    study.until("spectrum", "g.layout.xaxis.range[0] < 1510")
    study.set_k(5)
    study.page.locator("#selectors").get_by_text("1R").click(force=True)
    study.until("spectrum", f"g.layout.yaxis.ticktext.length == 5 && {marked('ReliefF')} == 5")
    assert study.read("spectrum", "g.layout.xaxis.range") == pytest.approx([1500, 1200], abs=3)


def test_the_address_holds_the_view(study):
    study.set_k(33)
    study.choose("#map-measure", "Spearman")
    study.page.get_by_label("Selectors", exact=True).last.check()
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
    tab.page.get_by_label("Error against k").check()
    tab.says("Error needs the labelled samples")
    assert tab.read("map", "g.data.map(t => t.x.length)") == [20, 20, 20, 1]


def test_a_click_on_a_band_zooms_the_spectrum(study):
    row = study.page.locator(".bands [data-from]").first
    low, high = (float(row.get_attribute(f"data-{end}")) for end in ("from", "to"))
    row.get_by_role("button").click()
    study.until("spectrum", "g.layout.xaxis.range[0] - g.layout.xaxis.range[1] < 500")
    left, right = study.read("spectrum", "g.layout.xaxis.range")
    assert right < low <= high < left
    study.page.click("#whole")
    study.until("spectrum", "g.layout.xaxis.range[0] - g.layout.xaxis.range[1] > 1000")


def test_one_click_applies_the_suggestion(study):
    study.says("reliable signal")
    assert study.read("stability", "g.data.some(t => t.name.startsWith('Shuffled'))")
    button = study.page.locator(".findings button[data-k]")
    k = button.get_attribute("data-k")
    button.click()
    study.until("spectrum", "g.layout.yaxis.ticktext.length == 1")
    study.until("stability", f"g.layout.shapes[0].x0 == {k}")


@pytest.mark.parametrize(
    ("name", "trace"),
    [
        ("Error against k", "Guessing the majority class"),
        ("Stability against error", "Pareto front"),
    ],
)
def test_the_error_tabs(study, name, trace):
    study.page.get_by_label(name, exact=True).check()
    study.until("detail", f"g.data.some(t => t.name == '{trace}')")


def test_the_tolerance_has_its_control_beside_k(study):
    expect(study.page.locator("#tolerance")).to_be_hidden()
    study.choose("#measures", "Within ± δ")
    study.page.fill("#tolerance", "12")
    study.until("stability", "g.layout.annotations.some(a => a.text.includes('Within ± 12 cm⁻¹'))")


def test_named_features_follow_k(tab):
    tab.run(SAMPLES / "layouts/scores_in_columns.csv")
    squares = (
        "[...g.querySelectorAll('.trace:first-child .point')].filter(p => p.getBBox().width > 12)"
    )
    for k in (2, 5):
        tab.set_k(k)
        tab.until("spectrum", f"{squares}.length == {k}")

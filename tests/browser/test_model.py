import re
import shutil

import numpy as np
import pandas as pd
from client import Client
from made import ROOT, noise
from playwright.sync_api import expect
from served import Server

FORMAT_1 = ROOT / "tests/storage/format_1"


def test_the_model_tab_follows_the_choice_and_survives_a_reload(study):
    study.open("model")
    study.until("detail", "g.data[0]?.name == 'Confusion matrix'")
    study.says("Sensitivity")
    study.choose("#model-selector", "ReliefF")
    study.choose("#model-k", "2")
    study.says("Your pick uses ReliefF at k = 2")
    expect(study.page).to_have_url(re.compile("model_selector=3&model_k=2"))
    study.page.reload()
    study.until("detail", "g.layout.annotations[0]?.text.includes('ReliefF at k = 2')")
    assert "Arabica" in study.read("detail", "g.data[0].hovertext[0]")


def test_an_unfinished_study_file_opens_as_unfinished_and_runs_to_its_end(tab):
    tab.upload(FORMAT_1 / "unfinished.fsviz")
    tab.says("its file was saved before the end")
    tab.wait_for_views()
    tab.page.click("#again")
    tab.says("a reliable signal")
    tab.open("model")
    tab.says("Sensitivity")


def test_a_study_of_the_first_release_is_run_again_beside_itself(open_tab, tmp_path):
    with Server(shutil.copytree(FORMAT_1 / "data", tmp_path / "data")) as server:
        tab = open_tab(server.address)
        tab.page.get_by_role("link", name="quantity").click()
        expect(tab.page.locator(".strip")).to_contain_text("An earlier release")
        tab.open_findings()
        tab.page.get_by_role("button", name="Run it with today's methods").click()
        tab.agree_and_run()
        tab.wait_until_finished()
        tab.open("model")
        tab.says("Figures of merit")
        tab.page.click(".brand")
        expect(tab.page.get_by_role("link", name="quantity")).to_have_count(2)


def test_a_threshold_is_picked_on_the_roc_curve_and_a_limit_on_what_is_measured(study):
    page = study.page
    study.open("model")
    study.choose("#model-most", "1")
    study.says("The best model within 1 wavenumber")
    page.fill("#prevalence", "5")
    study.says("Where 5% are “Robusta”")
    study.until("detail", "g.data.some(t => t.name == 'The threshold')")
    page.locator("#detail").scroll_into_view_if_needed()
    spot = study.read(
        "detail",
        "((box, f, t) => [box.x + f.xaxis2._offset + f.xaxis2.d2p(t.x[2]), "
        "box.y + f.yaxis2._offset + f.yaxis2.d2p(t.y[2])])"
        "(g.getBoundingClientRect(), g._fullLayout, g._fullData[1])",
    )
    page.mouse.move(*spot)
    page.wait_for_selector("#detail .hoverlayer > g")
    page.mouse.click(*spot)
    study.says("With the threshold set for a specificity of")
    expect(page).to_have_url(re.compile("model_most=1&specificity=[0-9.]+&prevalence=5"))


def test_pairs_the_forecast_and_a_later_test_set(tab, server, tmp_path):
    for name, seed in (("meats", 0), ("later", 1)):
        y, values = np.arange(60) % 3, noise(60, seed=seed).values.copy()
        values[y == 2, 10:15] += 6
        values[y == 1, 40:43] += 3
        labels = pd.Index(np.array(["hen", "turkey", "pig"])[y], name="class")
        pd.DataFrame(values, labels, noise().features.names).to_csv(tmp_path / f"{name}.csv")
    study = Client(server.address).run(
        tmp_path / "meats.csv", "Meats", repeats=1, selectors=["anova_f"]
    )
    page = tab.visit(f"{server.address}study/{study}").page
    tab.wait_until_finished()
    expect(page).to_have_title("Meats · fsviz")
    tab.open("pairs")
    tab.until("detail", "g.data[0]?.mode == 'text'")
    tab.click_at("detail", 0, 1)
    tab.says("coloured by median rank: hen and turkey")
    assert page.locator("#pair").evaluate("e => e.scrollWidth <= e.clientWidth")
    page.get_by_label("With another study").check()
    tab.until("stability", "g.layout.yaxis.title.text == 'Agreement beyond luck'")
    tab.open("forecast")
    for typed in ("100", "0,8"):
        page.fill("#agreement", typed)
        expect(page.locator("#agreement-fault")).not_to_be_empty()
        expect(page.locator("#agreement")).to_have_value(typed)
    page.fill("#agreement", "99")
    tab.says("to agree on 99% of ")
    tab.add_test(tmp_path / "later.csv")
    tab.says("2 of 2 replicated")
    expect(page.locator(".strip")).to_contain_text("Test error")
    page.click(".brand")
    page.fill("#search-saved", "tested on later")
    expect(page.locator(".saved li:visible")).to_have_text([re.compile("A reliable signal")])


def test_the_warning_is_on_every_view_of_noise(tab, tmp_path):
    data = noise(40, 300)
    frame = pd.DataFrame(
        data.values, pd.Index(data.target.values, name="class"), data.features.names
    )
    frame.to_csv(tmp_path / "noise.csv")
    tab.run(tmp_path / "noise.csv")
    for graph in ("stability", "map", "spectrum"):
        tab.until(graph, "g.layout.title?.text.includes('Nothing reliable')")
    expect(tab.page.locator(".bands")).to_be_hidden()

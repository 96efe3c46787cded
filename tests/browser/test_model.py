import re
import shutil

from made import ROOT
from playwright.sync_api import expect
from served import Server

FORMAT_1 = ROOT / "tests/storage/format_1"


def test_the_model_tab_follows_the_choice_and_survives_a_reload(study):
    study.page.get_by_label("Model", exact=True).check()
    study.until("detail", "g.data[0]?.name == 'Confusion matrix'")
    study.says("Sensitivity")
    study.choose("#model-selector", "ReliefF")
    study.choose("#model-k", "2")
    study.says("on ReliefF at k = 2")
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
    tab.page.get_by_label("Model", exact=True).check()
    tab.says("Sensitivity")


def test_a_study_of_the_first_release_is_run_again_beside_itself(open_tab, tmp_path):
    with Server(shutil.copytree(FORMAT_1 / "data", tmp_path / "data")) as server:
        tab = open_tab(server.address)
        tab.page.get_by_role("link", name="quantity").click()
        tab.page.get_by_label("Model", exact=True).check()
        tab.says("Run again to get this")
        tab.page.locator(".missing button").click()
        expect(tab.page.locator(".missing button")).to_have_count(0)
        tab.wait_until_finished()
        tab.page.get_by_label("Model", exact=True).check()
        tab.says("RMSECV of fat")
        tab.page.click(".brand")
        expect(tab.page.get_by_role("link", name="quantity")).to_have_count(2)

import pandas as pd
import pytest
from made import SAMPLES
from playwright.sync_api import expect

from fsviz.cli import commands


def test_from_the_samples_to_new_predictions(tab, tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv")
    corn.iloc[4, 6:] = corn.iloc[4, 6:].to_numpy()[::-1]
    corn[:72].to_csv(tmp_path / "corn.csv", index=False)
    corn[72:].to_csv(tmp_path / "new.csv", index=False)
    page = tab.page
    tab.upload(tmp_path / "corn.csv")
    page.get_by_role("button", name="Use them").click()
    row = page.locator(".odd-samples tr", has_text="corn5")
    row.get_by_role("button", name="corn5").click()
    tab.until("preview", "g.data.some(t => t.name == 'corn5')")
    for press, becomes in (("Leave out", "Put back"), ("Put back", "Leave out")):
        row.get_by_role("button", name=press).click()
        expect(row).to_contain_text(becomes)
    row.get_by_role("button", name="Leave out").click()
    tab.says("1 is left out")
    page.get_by_text("Resampling", exact=True).first.click()
    page.fill("""input[id='{"setting":"repeats"}']""", "1")
    page.click("#run")
    tab.wait_until_finished()
    tab.says("On the 18 test samples its RMSEP is")
    page.get_by_label("Samples", exact=True).check()
    expect(page.locator(".odd-samples tr", has_text="corn5")).to_contain_text("left out")
    page.get_by_label("PLS", exact=True).check()
    tab.until("detail", "g.layout.yaxis3?.title.text == 'VIP'")
    page.get_by_label("Model", exact=True).check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the model").click()
    download.value.save_as(tmp_path / "model.json")
    page.get_by_role("button", name="Predict new samples").click()
    tab.says("Predict Moisture")
    tab.upload(tmp_path / "new.csv")
    tab.says("8 predictions for new")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    given = [tmp_path / "model.json", tmp_path / "new.csv", "--out", tmp_path / "out.csv"]
    commands(["predict", *map(str, given)], standalone_mode=False)
    found = pd.read_csv(download.value.path()).predicted.tolist()
    assert found == pytest.approx(pd.read_csv(tmp_path / "out.csv").predicted.tolist())

    page.click(".brand")
    page.wait_for_selector(".samples")
    tab.upload(tmp_path / "model.json")
    tab.says("Predict Moisture")
    tab.upload(SAMPLES / "coffee.csv")
    tab.says("do not cover")


def test_a_test_file_a_set_of_selectors_and_a_comparison(tab, tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv").drop(columns="set")
    corn[:60].to_csv(tmp_path / "corn.csv", index=False)
    corn[60:].to_csv(tmp_path / "later.csv", index=False)
    page = tab.page
    tab.upload(tmp_path / "corn.csv")
    page.get_by_text("Batches and a test set").click()
    with page.expect_file_chooser() as chooser:
        page.click("#add-test")
    chooser.value.set_files(tmp_path / "later.csv")
    tab.says("A test set of 20 samples (from a separate file)")
    page.get_by_role("button", name="Calibration").click()
    expect(page.locator(".listed input[value=ipls]")).to_be_checked()
    expect(page.locator(".listed input[value=relieff]")).not_to_be_checked()
    page.click("#compare-steps")
    page.locator("#trials tr", has_text="First derivative").get_by_role("button").click()
    expect(page.locator("#steps")).to_contain_text("Savitzky-Golay")
    page.click("#run")
    tab.wait_for_views()
    report = page.request.get(page.url.split("?")[0] + "/report.html").text()
    assert "after comparing 6 preprocessings" in report

import re

import pandas as pd
import pytest
from client import Client
from driver import COMPILING
from made import ROOT, SAMPLES
from playwright.sync_api import expect

import fsviz
from fsviz.cli import commands


def test_from_the_samples_to_new_predictions(tab, tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv")
    corn.iloc[4, 6:] = corn.iloc[4, 6:].to_numpy()[::-1]
    corn[:72].to_csv(tmp_path / "corn.csv", index=False)
    corn[72:].to_csv(tmp_path / "new.csv", index=False)
    page = tab.page
    tab.upload(tmp_path / "corn.csv")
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
    tab.agree_and_run()
    tab.wait_until_finished()
    tab.says("On the 18 test samples its RMSEP is")
    tab.open("samples")
    expect(page.locator(".odd-samples tr", has_text="corn5")).to_contain_text("left out")
    tab.open("pls")
    tab.until("detail", "g.layout.yaxis3?.title.text == 'VIP'")
    tab.open("model")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the model").click()
    download.value.save_as(tmp_path / "model.json")
    page.get_by_role("button", name="Predict new samples").click()
    tab.says("Predict Moisture")
    tab.upload(tmp_path / "new.csv")
    tab.says("new: 8 predictions")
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
    tab.refuses("do not cover")


def test_a_test_file_a_set_of_selectors_and_a_comparison(tab, tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv").drop(columns="set")
    corn[:60].to_csv(tmp_path / "corn.csv", index=False)
    corn[60:].to_csv(tmp_path / "later.csv", index=False)
    page = tab.page
    tab.upload(tmp_path / "corn.csv")
    page.locator("summary", has_text="A test set").click()
    tab.add_test(SAMPLES / "coffee.csv")
    tab.refuses("coffee.csv cannot be used")
    tab.add_test(tmp_path / "later.csv")
    tab.says("A test set of 20 samples (from a separate file)")
    page.click("#selector-menu summary")
    page.get_by_role("button", name="Calibration").click()
    expect(page.locator(".listed input[value=ipls]")).to_be_checked()
    expect(page.locator(".listed input[value=relieff]")).not_to_be_checked()
    page.keyboard.press("Escape")
    page.click("#compare-steps")
    errors = page.locator("#trials tbody").inner_text()
    page.get_by_text("Preprocessing", exact=True).click()
    tab.choose("#add-step", "Keep a range")
    page.locator(".steps input").first.fill("1100")
    page.locator(".steps input").last.fill("1500")
    expect(page.locator("#trials tbody")).not_to_have_text(errors, use_inner_text=True)
    page.locator("#trials tr", has_text="derivative 1").first.get_by_role("button").click()
    expect(page.locator("#steps li")).to_contain_text(["Keep a range", "Savitzky-Golay"])
    page.click("#selector-menu summary")
    page.get_by_role("button", name="The usual", exact=True).click()
    page.keyboard.press("Escape")
    tab.agree_and_run()
    tab.wait_for_views()

    page.get_by_role("link", name="Change set-up").click()
    page.get_by_title("Remove later.csv").click()
    expect(page.locator("#estimate")).not_to_contain_text("A test set")
    expect(page.locator("#reading")).to_contain_text("60 spectra")
    page.locator("summary", has_text="A test set").click()
    corn[70:].to_csv(tmp_path / "last.csv", index=False)
    tab.add_test(tmp_path / "last.csv")
    tab.says("A test set of 10 samples")
    tab.remembers(test_files="last.csv")
    page.reload()
    tab.says("A test set of 10 samples")


def test_a_model_is_moved_to_another_instrument(tab, server, tmp_path):
    other = pd.read_csv(ROOT / "benchmarks/data/corn_mp5.csv.gz")
    other[::8].iloc[:, [0, *range(6, 706)]].to_csv(tmp_path / "standards.csv", index=False)
    other[1::2].to_csv(tmp_path / "new.csv", index=False)
    quick = {"selectors": ["forward"], "repeats": 1, "shuffles": 0}
    client, page = Client(server.address), tab.page
    client.wait(study := client.run(SAMPLES / "corn.csv", choices={"target": "Moisture"}, **quick))
    tab.visit(f"{server.address}predict/study/{study}/").upload(tmp_path / "new.csv")
    tab.says("as if from another instrument")
    page.get_by_role("link", name="Move the model to it").click()
    tab.says("as the other instrument measured them")
    tab.upload(tmp_path / "standards.csv")
    tab.says("as the model's own instrument measured them")
    tab.upload(SAMPLES / "corn.csv")
    tab.says("each being left out in turn")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the moved model").click()
    assert "Moved to another instrument" in str(fsviz.open_model(download.value.path()))
    page.get_by_role("button", name="Predict with it").click()
    tab.says("new: 40 predictions")
    tab.until("predicted", "g._fullData[0].error_y.array[0] > 0")
    expect(page.locator("body")).not_to_contain_text("as if from another instrument")


def test_predict_has_the_reading_controls_and_a_bad_file_costs_only_itself(
    tab, coffee_address, tmp_path
):
    pd.read_csv(SAMPLES / "coffee.csv")[:4].to_csv(tmp_path / "new.csv", index=False)
    (tmp_path / "broken.jdx").write_text("##TITLE=cut short")
    tab.visit(coffee_address.split("?")[0].replace("/study/", "/predict/study/"))
    tab.upload(tmp_path / "new.csv", tmp_path / "broken.jdx")
    tab.says("1 row has none")
    tab.choose('[id=\'{"new-choice":"skip_bad_files"}\']', "Skip them")
    expect(tab.page.locator("#outcome h2")).not_to_contain_text("has none")
    expect(tab.page).to_have_url(re.compile("reading="))
    tab.page.reload()
    tab.until("predicted", "g.data[0].x.length == 4")


def test_several_properties_share_filters_and_are_predicted_together(tab, tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv")
    corn.iloc[:, [*range(6), *range(6, 706, 5)]].to_csv(tmp_path / "corn.csv", index=False)
    page = tab.page
    tab.upload(tmp_path / "corn.csv")
    tab.choose('[id=\'{"choice":"properties"}\']', "Oil")
    tab.says("for each of 2 properties")
    page.get_by_text("Resampling", exact=True).first.click()
    page.fill("""input[id='{"setting":"repeats"}']""", "1")
    page.click("#run")
    expect(page.locator(".overview tbody tr")).to_contain_text(["Moisture", "Oil"])
    page.fill("#filter-width", "wide")
    page.click("#choose-filters")
    expect(page.locator("#filter-fault")).to_contain_text("Filters' width")
    page.select_option("#shared-most", label="4")
    page.fill("#filter-width", "30")
    page.click("#choose-filters")
    page.get_by_text("It needs 4 filters, 30 nm wide").wait_for(timeout=COMPILING)
    tab.until("shared-filters", "g.data.length")
    page.get_by_role("button", name="Predict new samples").click()
    tab.says("Predict Moisture and Oil")
    tab.upload(tmp_path / "corn.csv")
    tab.says("80 predictions")
    tab.says("Oil (95% interval)")
    page.click(".brand")
    expect(page.locator(".saved a", has_text="with filters of 30 nm")).to_have_count(1)

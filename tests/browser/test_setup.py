import re

import numpy as np
import pandas as pd
from made import SAMPLES
from playwright.sync_api import expect

from fsviz.storage.store import Store


def control(name):
    return ", ".join(f'[id=\'{{"{kind}":"{name}"}}\']' for kind in ("choice", "setting"))


def test_guesses_are_corrected_on_the_spot(tab, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((24, 30)), columns=range(1000, 1060, 2))
    table.insert(0, "SP1", np.repeat(["<b>oak</b>", "elm", "QC"], 8))
    table.insert(1, "face", ["upper", "lower"] * 12)
    table.to_csv(tmp_path / "leaves.csv", index=False)
    tab.upload(tmp_path / "leaves.csv")
    tab.says("rather than “face”?")
    expect(tab.page.locator(".setup table").filter(has_text="<b>oak</b>").first).to_be_visible()
    tab.says("16 spectra")
    tab.choose(control("unit"), "cm⁻¹")
    tab.says("from 1058 to 1000 cm⁻¹")
    tab.point("face", "Class or quantity")
    tab.says("classes lower (12) and upper (12)")
    tab.agree_and_run()
    tab.wait_for_views()
    tab.says("30 wavenumbers from 1058 to 1000 cm⁻¹, classes lower (12) and upper (12)")


def test_partial_lists_ask_for_the_total(tab):
    tab.upload(SAMPLES / "layouts/name_lists.csv")
    tab.says("How many were there to choose from?")
    expect(tab.page.locator("#run")).to_be_disabled()
    tab.page.get_by_label("Total number of features").fill("500")
    tab.page.keyboard.press("Enter")
    tab.says("Rankings of 500 features")
    tab.agree_and_run()
    tab.wait_for_views()
    tab.says("Leading features")


def test_a_bad_file_among_good_ones_can_be_skipped(tab, tmp_path):
    (tmp_path / "broken.jdx").write_text("##TITLE=cut short")
    tab.upload(SAMPLES / "coffee.csv", tmp_path / "broken.jdx")
    tab.refuses("broken.jdx")
    tab.choose(control("skip_bad_files"), "Skip them")
    tab.says("56 spectra")


def test_unnamed_replicates_are_kept_together_once_the_user_agrees(tab, tmp_path):
    rng, pigs = np.random.default_rng(0), np.arange(48) // 4
    values = rng.normal(size=(12, 30))[pigs] + rng.normal(0, 0.01, (48, 30)) + pigs[:, None] % 2 * 3
    table = pd.DataFrame(values, columns=range(1000, 1060, 2)).assign(label=pigs % 2)
    table.to_csv(tmp_path / "pigs.csv", index=False)
    tab.upload(tmp_path / "pigs.csv")
    tab.says("12 sets of about 4")
    expect(tab.page.locator("#run")).to_be_disabled()
    tab.agree_and_run()
    tab.wait_until_finished()
    tab.says("Another study of 12 specimens")


def test_a_long_reading_shows_how_far_it_is(open_tab, server):
    tab = open_tab(server.address)
    tab.page.wait_for_selector(".drop-zone")
    tab.page.route(
        "**/progress", lambda route: route.fulfill(json={"words": "Reading file 7 of 9"})
    )
    tab.page.route("**/_dash-update-component*", lambda _: None)  # the set-up page never comes
    tab.upload(SAMPLES / "coffee.csv")
    tab.says("Reading file 7 of 9…")


def test_example_layouts_download(tab):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="long form").click()
    assert download.value.path().read_bytes() == (SAMPLES / "layouts/scores_long.csv").read_bytes()


def test_the_papers_protocol(tab):
    tab.upload(SAMPLES / "layouts/spectra_in_rows.csv")
    tab.page.click("#paper")
    tab.says("now the paper's")
    tab.agree_and_run()
    tab.wait_until_finished()
    tab.until("map", "g.layout.annotations[0].text.startsWith('Spearman')")
    tab.says("error (optimistic)")


def test_preprocessing_has_a_preview_and_two_studies_compare(tab, coffee_address):
    tab.page.goto(coffee_address)
    tab.page.get_by_role("link", name="Change set-up").click()
    tab.says("50 runs: first views in about")
    tab.page.get_by_text("Preprocessing").first.click()
    tab.choose("#add-step", "Logarithm")
    tab.refuses("needs values above 0")
    tab.page.get_by_title("Remove: Logarithm").click()
    expect(tab.page.locator(".steps li")).to_have_count(0)
    tab.choose("#add-step", "Savitzky-Golay")
    tab.page.get_by_label("Derivative").fill("1")
    tab.until("processed", "g.layout.yaxis.title.text == 'Derivative'")
    tab.agree_and_run()
    tab.wait_for_views()
    tab.says("derivative 1")
    tab.page.get_by_label("Preprocessed").first.check()
    tab.until("spectrum", "g.layout.yaxis2.range[1] < 1")
    tab.choose("#compare", "“Instant coffee” (Preprocessing: automatic)")
    tab.says("and there, in “Instant coffee”")
    expect(tab.page).to_have_url(re.compile("compare="))
    tab.page.reload()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download the comparison").click()
    assert "in both" in set(pd.read_csv(download.value.path()).Found)
    tab.visit(re.sub("compare=[0-9a-f]+", f"compare={'0' * 32}", tab.page.url))
    tab.says("The study compared with has been deleted")


def test_the_guide_runs_its_experiments(tab):
    tab.page.get_by_role("link", name="Guide").click()
    tab.until("experiment-1", "g.data[1].y[0] < 0.02")
    tab.page.get_by_label("k, list size").fill("10")
    tab.until("experiment-1", "g.data[1].y[0] > 0.1")


def test_nothing_typed_is_lost_to_a_correction_a_reload_or_back(tab, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((24, 30)), columns=range(1700, 1760, 2))
    table.insert(0, "class", np.repeat(["oak", "elm"], 12))
    table.insert(1, "fat", np.linspace(1, 9, 24).round(2))
    table.to_csv(tmp_path / "leaves.csv", index=False)
    page, repeats = tab.page, tab.page.locator(control("repeats"))
    tab.upload(tmp_path / "leaves.csv")
    page.fill("#name", "My leaves")
    page.get_by_text("Resampling", exact=True).first.click()
    repeats.fill("2")
    page.get_by_text("Preprocessing", exact=True).click()
    tab.choose("#add-step", "Keep a range")
    tab.says("Fill in each box")
    expect(page.locator(".message.error, #estimate .warning")).to_have_count(0)
    page.locator(".steps input").first.fill("1710")
    page.locator(".steps input").last.fill("1750,5")

    def is_kept():
        expect(page.locator("#name")).to_have_value("My leaves")
        expect(repeats).to_have_value("2")
        expect(page.locator(".steps input").last).to_have_value("1750,5")

    target = page.locator(control("target"))
    target.select_option(target.locator("option", has_text="fat").get_attribute("value"))
    expect(page.locator(".listed input[value=cars]")).to_be_checked()
    is_kept()
    tab.remembers(target="fat")
    page.reload()
    tab.says("fat from 1 to 9")
    is_kept()
    tab.asked_for.append("Keep a range cannot be used")  # while the table is turned
    for way, then in (("columns", "24"), ("rows", "24 spectra")):
        page.get_by_role("button", name="Turn it").click()
        tab.remembers(samples_in=way)
        tab.says(then)
    is_kept()
    tab.agree_and_run()
    tab.says("21 wavelengths from 1710 to 1750 nm (from 30 measured)")
    page.go_back()
    is_kept()


def test_an_error_goes_with_its_cause_and_never_concerns_a_hidden_box(tab):
    page, folds = tab.page, tab.page.locator(control("folds"))
    tab.upload(SAMPLES / "coffee.csv")
    page.get_by_text("Resampling", exact=True).first.click()
    for typed, words in (
        ("", "“Folds” is empty"),
        ("2,5", "whole number"),
        ("1,500", "as 1500 or 1.500"),
    ):
        folds.fill(typed)
        expect(page.locator("#run-message")).to_be_empty()
        tab.agree_and_run()
        tab.refuses(words)
    tab.choose(control("resampling"), "Bootstrap")
    expect(page.locator("#run-message")).to_be_empty()
    tab.says("50 runs: first views")


def test_a_double_click_removes_one_step_and_makes_one_study(tab, server):
    tab.upload(SAMPLES / "layouts/spectra_in_rows.csv")
    tab.page.get_by_text("Preprocessing", exact=True).click()
    for count in (1, 2):
        tab.choose("#add-step", "Savitzky-Golay")
        expect(tab.page.locator(".steps li")).to_have_count(count)
    tab.page.get_by_title("Remove").first.click()
    expect(tab.page.locator(".steps li")).to_have_count(1)
    tab.page.get_by_title("Remove").dispatch_event("click", {"detail": 2})  # the slow second half
    tab.page.fill("#name", "Twice")
    tab.page.dblclick("#run")
    tab.wait_for_views()
    tab.says("Savitzky-Golay")
    assert [record.name for record in Store(server.folder).records()].count("Twice") == 1


def test_an_error_page_takes_another_file(tab, tmp_path):
    for name in ("cut.fsviz", "letter.csv"):
        (tmp_path / name).write_text("Dear colleague")
        tab.upload(tmp_path / name)
        tab.refuses(name)
    tab.upload(SAMPLES / "coffee.csv")
    tab.says("56 spectra")


def test_a_question_is_readable_on_a_phone(open_tab, server):
    tab = open_tab(server.address, width=375)
    tab.upload(SAMPLES / "layouts/name_lists.csv")
    assert tab.page.locator(".asking > span").first.bounding_box()["width"] > 240
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_no_answer_is_lost_to_a_change_of_target_and_some_selector_stays_ticked(tab, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((24, 30)), columns=range(1700, 1760, 2))
    table.insert(0, "class", np.repeat(["oak", "elm"], 12))
    table.insert(1, "fat", np.linspace(1, 9, 24).round(2))
    table.to_csv(tmp_path / "leaves.csv", index=False)
    tab.upload(tmp_path / "leaves.csv")
    tab.choose(control("groups"), "Every 2 rows: rows 1 and 2")
    tab.says("of 12 specimens")
    tab.page.click("#selector-menu summary")
    tab.page.get_by_role("button", name="The paper's", exact=True).click()
    expect(tab.page.locator(".listed input[value=anova_f]")).not_to_be_checked()
    tab.page.locator(".listed input[value=relieff]").uncheck()
    tab.page.keyboard.press("Escape")
    tab.point("fat", "Class or quantity")
    expect(tab.page.locator(".listed input[value=cars]")).to_be_checked()
    tab.says("of 12 specimens")


def test_groups_can_be_answered_to_be_batches_and_a_covariate_is_listed(tab, tmp_path):
    rng, day = np.random.default_rng(0), np.arange(80) // 10
    ill = (day + (np.arange(80) % 10 == 0)) % 2
    values = rng.normal(size=(80, 30)) + 3 * rng.normal(size=(8, 30))[day]
    table = pd.DataFrame(values, columns=range(1700, 1760, 2))
    table.insert(0, "class", np.array(["well", "ill"])[ill])
    table.insert(1, "lot", [f"L{each}" for each in day])
    table.insert(2, "age", rng.normal(50 + 20 * ill, 8).round())
    table.to_csv(tmp_path / "days.csv", index=False)
    tab.upload(tmp_path / "days.csv")
    tab.page.get_by_role("button", name="They are batches").click()
    expect(tab.page.locator(".roles tr", has_text="lot")).to_contain_text("The batch")
    expect(tab.page.locator(".roles tr", has_text="age")).to_contain_text("Allowed for")
    expect(tab.page.get_by_role("button", name="They are batches")).to_have_count(0)


def test_a_sample_that_a_step_refuses_can_be_left_out(tab, tmp_path):
    table = pd.read_csv(SAMPLES / "coffee.csv")
    table.iloc[3, 2:] = 1.0
    table.to_csv(tmp_path / "flat.csv", index=False)
    tab.upload(tmp_path / "flat.csv")
    tab.page.get_by_text("Preprocessing", exact=True).click()
    tab.choose("#add-step", "SNV")
    tab.refuses(table["sample"][3])
    tab.page.locator(".steps").get_by_role("button", name="Leave out 1 sample").click()
    tab.until("processed", "g.data.length == 2")


DROP_A_FOLDER = """files => {
    const file = (text) => (done) => done(new File([text], ""));
    const entry = (fullPath, text) => ({ isFile: true, fullPath, file: file(text) });
    const batches = [Object.entries(files).map(([path, text]) => entry(path, text)), []];
    const folder = { createReader: () => ({ readEntries: (done) => done(batches.shift()) }) };
    const dataTransfer = { items: [{ webkitGetAsEntry: () => folder }] };
    document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
}"""


def test_a_dropped_folder_gives_its_classes(tab):
    table = pd.read_csv(SAMPLES / "coffee.csv", index_col=[0, 1])[::4]
    files = {
        f"/beans/{label}/{name}.txt": row.to_csv(header=False, sep="\t")
        for (name, label), row in table.iterrows()
    }
    tab.page.wait_for_selector(".drop-zone")
    tab.page.evaluate(DROP_A_FOLDER, files)
    tab.says("14 spectra")
    tab.says("Arabica (8) and Robusta (6)")


def test_back_from_a_study_logs_no_error(tab):
    tab.run(SAMPLES / "layouts/spectra_in_rows.csv")
    tab.set_k(2)
    tab.page.go_back()
    tab.says("What was measured?")
    tab.until("preview", "g.data.length")


def test_the_three_questions_and_run_fit_a_small_laptop(open_tab, server):
    tab = open_tab(server.address)
    tab.page.set_viewport_size({"width": 1280, "height": 800})
    tab.upload(SAMPLES / "corn.csv")
    expect(tab.page.locator(".asked")).to_have_count(3)
    expect(tab.page.locator("#run")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator("#run")).to_be_disabled()
    tab.point("Oil", "Class or quantity")
    tab.says("Oil from 3.088 to 3.832")
    expect(tab.page.locator("#run")).to_be_enabled()

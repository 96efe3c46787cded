import numpy as np
import pandas as pd
from made import SAMPLES
from playwright.sync_api import expect


def control(choice):
    return f"button[id*='\"{choice}\"']"


def test_guesses_are_corrected_on_the_spot(tab, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((24, 30)), columns=range(1000, 1060, 2))
    table.insert(0, "SP1", np.repeat(["<b>oak</b>", "elm", "QC"], 8))
    table.insert(1, "face", ["upper", "lower"] * 12)
    table.to_csv(tmp_path / "leaves.csv", index=False)
    tab.upload(tmp_path / "leaves.csv")
    tab.says("It could also be “face”")
    expect(tab.page.locator(".cells")).to_contain_text("<b>oak</b>")
    tab.choose(control("leave_out"), "QC")
    tab.says("16 spectra")
    tab.choose(control("unit"), "cm⁻¹")
    tab.says("from 1058 to 1000 cm⁻¹")
    tab.choose(control("target"), "face (upper, lower)")
    tab.says("classes lower (12) and upper (12)")
    tab.page.click("#run")
    tab.wait_for_views()
    tab.says("30 wavenumbers from 1058 to 1000 cm⁻¹, classes lower (12) and upper (12)")


def test_partial_lists_ask_for_the_total(tab):
    tab.upload(SAMPLES / "layouts/name_lists.csv")
    tab.page.click("#run")
    expect(tab.page.locator("#run-message")).to_contain_text("How many were there to choose from?")
    tab.page.get_by_label("Total number of features").fill("500")
    tab.page.keyboard.press("Enter")
    tab.says("Rankings of 500 features")
    tab.page.click("#run")
    tab.wait_for_views()
    tab.says("Leading features")


def test_a_bad_file_among_good_ones_can_be_skipped(tab, tmp_path):
    (tmp_path / "broken.jdx").write_text("##TITLE=cut short")
    tab.upload(SAMPLES / "coffee.csv", tmp_path / "broken.jdx")
    tab.says("broken.jdx")
    tab.choose(control("skip_bad_files"), "Skip them")
    tab.says("56 spectra")


def test_run_is_no_answer_to_the_question_of_replicates(tab, tmp_path):
    rng, pigs = np.random.default_rng(0), np.arange(48) // 4
    values = rng.normal(size=(12, 30))[pigs] + rng.normal(0, 0.01, (48, 30)) + pigs[:, None] % 2 * 3
    table = pd.DataFrame(values, columns=range(1000, 1060, 2)).assign(label=pigs % 2)
    table.to_csv(tmp_path / "pigs.csv", index=False)
    tab.upload(tmp_path / "pigs.csv")
    tab.says("Which rows are replicates of one specimen, if any?")
    tab.page.click("#run")
    tab.wait_until_finished()
    tab.says("Which rows are replicates of one specimen, if any?")
    expect(tab.page.locator("body")).not_to_contain_text("a reliable signal")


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
    tab.page.click("#run")
    tab.wait_until_finished()
    tab.until("map", "g.layout.annotations[0].text.startsWith('Spearman')")
    tab.says("error (optimistic)")


def test_preprocessing_has_a_preview_and_two_studies_compare(tab, coffee_address):
    tab.page.goto(coffee_address)
    tab.page.get_by_role("link", name="Change set-up").click()
    tab.says("50 runs: first views in about")
    tab.page.get_by_text("Preprocessing").first.click()
    tab.choose("#add-step", "Logarithm")
    expect(tab.page.locator(".steps .error")).to_contain_text("needs values above 0")
    tab.page.get_by_title("Remove: Logarithm").click()
    expect(tab.page.locator(".steps li")).to_have_count(0)
    tab.choose("#add-step", "Savitzky-Golay")
    tab.page.get_by_label("Derivative").fill("1")
    tab.until("processed", "g.layout.yaxis.title.text == 'Mean value'")
    tab.page.click("#run")
    tab.wait_for_views()
    tab.says("derivative 1")
    tab.page.get_by_label("Processed").check()
    tab.until("spectrum", "g.layout.yaxis2.range[1] < 1")
    tab.choose("#compare", "Instant coffee: no preprocessing")
    tab.says("Bands here, and in the top 20 of “Instant coffee”")


def test_the_guide_runs_its_experiments(tab):
    tab.page.get_by_role("link", name="How to read the measures").click()
    tab.until("experiment-1", "g.data[1].y[0] < 0.02")
    tab.page.get_by_label("k, list size").fill("10")
    tab.until("experiment-1", "g.data[1].y[0] > 0.1")

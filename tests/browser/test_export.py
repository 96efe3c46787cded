import codecs
import io
import re

import pandas as pd
import pytest
from client import Client
from made import ROOT, SAMPLES
from PIL import Image
from playwright.sync_api import expect

import fsviz
from fsviz.cli import commands

COFFEE = SAMPLES / "coffee.csv"
NAME = '<b>=1+1</b> "é"/..'


def downloaded(tab, control):
    with tab.page.expect_download() as download:
        control.click()
    return download.value


def exported(tab, label):
    tab.page.get_by_text("Export", exact=True).click()
    return downloaded(tab, tab.page.get_by_role("link", name=label))


def figure(tab, name, format):
    button = tab.page.locator(f"[data-figure={name}][data-format={format}]")
    return downloaded(tab, button).path().read_bytes()


def test_figures_download_as_zoomed_at_a_journals_width(study):
    study.drag("spectrum", (1500, 2.5), (1200, 2.5))
    study.until("spectrum", "g.layout.xaxis.range[0] < 1510")
    svg = figure(study, "spectrum", "svg").decode()
    assert all(
        words in svg for words in ('width="180mm"', "Wavenumber (cm⁻¹)", "Arabica", ">1300<")
    )
    assert ">1800<" not in svg and "<image" not in svg
    study.page.get_by_text("Export", exact=True).click()
    study.page.get_by_label("One, 90 mm").check()
    png = Image.open(io.BytesIO(figure(study, "stability", "png")))
    assert png.info["dpi"][0] == pytest.approx(600, abs=0.1)
    assert png.width / 600 * 25.4 == pytest.approx(90, abs=0.1)
    study.page.get_by_label("3D").check()
    study.until("map", "g.data[0].type == 'scatter3d'")
    svg = figure(study, "map", "svg").decode()
    assert len(re.findall(r'class="point[ "]', svg)) == 8 * 50 + 1 and "<image" not in svg


def test_three_doors_give_identical_numbers(tab, server, coffee, tmp_path):
    chosen = {"repeats": 1, "shuffles": 2, "seed": 7}
    study = tab.visit(f"{server.address}study/{Client(server.address).run(COFFEE, **chosen)}")
    study.wait_until_finished()
    settings = exported(study, "Settings, for the command line").path()
    arguments = [
        "run",
        str(COFFEE),
        "--settings",
        str(settings),
        "--out",
        str(tmp_path),
    ]
    commands(arguments, standalone_mode=False)
    from_python = fsviz.run_study(coffee, **chosen)
    for name, label in {"stability": "Stability curves", "error": "Error against k"}.items():
        assert exported(study, label).path().read_bytes() == (tmp_path / f"{name}.csv").read_bytes()
        table = from_python.table(name)
        # As text, since the reader of pandas 3.0 loses a float's last digit.
        written = pd.read_csv(tmp_path / f"{name}.csv", dtype=str).astype(table.dtypes)
        pd.testing.assert_frame_equal(written, table, check_exact=True)
    assert "Kuncheva" in (tmp_path / "figures/stability.svg").read_text("utf-8")
    with pytest.raises(fsviz.InputError, match="already holds"):
        commands(arguments, standalone_mode=False)


def test_the_report_opens_offline_with_the_view_that_was_shown(study, open_tab, tmp_path):
    study.set_k(33)
    exported(study, "Report").save_as(tmp_path / "report.html")
    report = open_tab((tmp_path / "report.html").as_uri(), offline=True)
    report.until("model", "g.data.length")
    report.says("At k = 33,")
    assert report.read("map", "g.data.length") == 9
    assert [url for url in report.requests if not url.startswith(("file:", "data:", "blob:"))] == []
    expect(report.page.locator(".modebar-btn[data-title*='hare']")).to_have_count(0)


def test_a_study_file_opens_elsewhere_and_is_renamed_rerun_and_deleted(study, own_server, tmp_path):
    exported(study, "Study file").save_as(tmp_path / "coffee.fsviz")
    tab = study.visit(own_server.address)
    tab.upload(tmp_path / "coffee.fsviz")
    tab.wait_for_views()
    tab.says("reliable signal")
    tab.page.get_by_text("Rename or delete").click()
    tab.page.fill("#new-name", NAME)
    tab.page.click("#rename")
    expect(tab.page.locator("h1")).to_have_text(NAME)
    assert re.fullmatch(r"[\w .-]+", exported(tab, "Bands").suggested_filename)

    tab.page.get_by_role("link", name="Change set-up").click()
    tab.page.click("#selector-menu summary")
    tab.page.locator(".listed").get_by_text("SVM-RFE", exact=True).click()
    tab.page.keyboard.press("Escape")
    tab.agree_and_run()
    tab.wait_for_views()
    expect(tab.page.locator("#selectors input")).to_have_count(7)
    tab.page.get_by_text("Rename or delete").click()
    tab.page.fill("#new-name", "Second")
    tab.page.click("#rename")
    expect(tab.page.locator("h1")).to_have_text("Second")
    asked = []
    tab.page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    tab.page.get_by_text("Delete this study").click()
    expect(tab.page.locator(".saved a")).to_have_text([NAME])
    assert "“Second”" in asked[0]


def test_two_study_files_both_open_each_with_its_view(study, tmp_path):
    study.set_k(33)
    study.page.locator("#selectors").get_by_text("1R").click(force=True)
    expect(study.page.locator("a.export").first).to_have_attribute(
        "href", re.compile("k=33&selectors=0,1,2,3,5")
    )
    exported(study, "Study file").save_as(tmp_path / "a.fsviz")
    study.page.click(".brand")
    study.page.wait_for_selector(".samples")
    study.upload(tmp_path / "a.fsviz", ROOT / "tests/storage/format_1/rankings.fsviz")
    study.says("Now among your saved studies")
    expect(study.page.locator(".saved a")).to_have_count(2)
    study.page.get_by_role("link", name="Instant coffee").click()
    expect(study.page.locator("#selectors :checked")).to_have_count(7)
    expect(study.page.locator("#k-box")).to_have_value("33")


def test_csv_files_are_for_excel_from_the_page_and_plain_for_scripts(tab, server, tmp_path):
    names = COFFEE.read_text("utf-8").replace("Arabica", "5 µg")
    (tmp_path / "dose.csv").write_text(names, "utf-8")
    client = Client(server.address)
    study = client.run(tmp_path / "dose.csv", repeats=1, shuffles=0)
    tab.visit(f"{server.address}study/{study}").wait_until_finished()
    plain = client.get(f"study/{study}/bands.csv").content
    assert plain.startswith(b"band,") and "µ".encode() in plain
    assert exported(tab, "Bands").path().read_bytes() == codecs.BOM_UTF8 + plain


def test_an_export_that_cannot_be_made_gets_a_sentence(tab, server, coffee_address):
    tab.visit(f"{coffee_address.split('?')[0]}/comparison.csv")
    expect(tab.page.locator(".message")).to_have_text("There is no study to compare with.")

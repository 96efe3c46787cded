import json

import pandas as pd
import pytest
from made import SAMPLES

from fsviz.cli import main


@pytest.fixture
def fsviz_command(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        printed = capsys.readouterr()
        return stop.value.code, printed.out, printed.err

    return run


def test_inspect_reports_spectra(fsviz_command):
    _, out, _ = fsviz_command("inspect", SAMPLES / "coffee.csv", "--json", "--unit", "nm")
    facts = json.loads(out)
    assert (facts["kind"], facts["samples"], facts["features"]) == ("spectra", 56, 286)
    assert facts["axis"] == pytest.approx([810.548, 1910.644])
    assert facts["mean"] == pytest.approx(0, abs=1e-6)  # each spectrum is standardised
    assert (facts["target"], facts["classes"]) == ("class", {"Arabica": 29, "Robusta": 27})
    assert (facts["missing"], facts["unit"]) == (0, "nm")


def test_inspect_reports_rankings(fsviz_command):
    facts = json.loads(fsviz_command("inspect", SAMPLES / "coffee_rankings.csv", "--json")[1])
    assert (facts["kind"], list(facts["runs"].values())) == ("rankings", [20, 20, 20])


def test_run_writes_the_curves(fsviz_command, tmp_path):
    arguments = (
        "--selectors",
        "chi2,relieff",
        "--repeats",
        1,
        "--shuffles",
        2,
        "--no-figures",
        "--out",
        tmp_path,
    )
    assert fsviz_command("run", SAMPLES / "coffee.csv", *arguments)[0] == 0
    table = pd.read_csv(tmp_path / "stability.csv")
    assert set(table.selector) == {"chi2", "relieff"}
    assert table[table.measure == "spearman"].k.isna().tolist() == [True, True]
    assert table[table.measure == "kuncheva"].k.agg(["min", "max"]).tolist() == [1, 285]


@pytest.mark.parametrize(
    ("content", "more", "reason"),
    [
        ("", (), "is empty"),
        ("class,f,g\n" + "a,1.5,2.5\na,2.5,3.1\n" * 4, (), "two classes"),
        ("class,f,g\n" + "a,1.5,2.5\nb,2.5,3.1\n" * 2, (), "Too few samples"),
        ("class,f,g\n" + "a,1.5,2.5\nb,2.5,3.1\n" * 4 + "a,x,1.1\n", (), "row 10, column 2"),
        ("class,f,g\n" + "a,1.5,2.5\nb,2.5,3.1\n" * 4, ("--target", "kind"), "no “kind”"),
        ("class,f,g\n" + "a,1.5,2.5\nb,2.5,3.1\n" * 4, ("--groups", "pig"), "no “pig”"),
    ],
)
def test_bad_input_exits_with_status_2_and_one_message(
    fsviz_command, tmp_path, content, more, reason
):
    (tmp_path / "in.csv").write_text(content)
    status, _, err = fsviz_command("run", tmp_path / "in.csv", "--out", tmp_path / "out", *more)
    assert (status, err.count("\n")) == (2, 1)
    assert reason in err


def test_a_preset_overrides_a_settings_file_and_no_old_figure_stays(fsviz_command, tmp_path):
    (tmp_path / "given.json").write_text('{"study": {"protocol": "nested", "seed": 4}}')
    (tmp_path / "figures").mkdir()
    for name in ("map.svg", "my own.svg"):
        (tmp_path / "figures" / name).write_text('<svg class="main-svg" width="180mm"/>')
    status, _, _ = fsviz_command(
        "run", SAMPLES / "layouts/spectra_in_rows.csv", "--settings", tmp_path / "given.json",
        "--preset", "paper", "--repeats", 1, "--out", tmp_path, "--overwrite", "--no-figures",
    )  # fmt: skip
    used = json.loads((tmp_path / "settings.json").read_text())["study"]
    assert (status, used["protocol"], used["seed"], used["repeats"]) == (0, "consensus", 4, 1)
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["my own.svg"]

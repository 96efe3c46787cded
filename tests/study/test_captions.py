"""What is said of a view is true of it."""

import html
import re

import numpy as np
import pytest
from made import SAMPLES, dataset, noise

import fsviz
from fsviz.data import Features, InputError, written
from fsviz.figures import theme
from fsviz.planning.settings import Settings
from fsviz.selectors.catalogue import SELECTORS
from fsviz.views.comparison import Comparison
from fsviz.views.settings import differences, in_words
from fsviz.web.study.address import address_of, view_in
from fsviz.web.typed import typed_number

QUICK = {"selectors": "anova_f,relieff", "repeats": 1, "shuffles": 0}


def words(study, folder, **view):
    """Of the report, without its scripts and its methods."""
    study.save(folder, overwrite=True, **view)
    text = (folder / "report.html").read_text("utf-8").split("<main>")[1].split("<h2>Methods")[0]
    return html.unescape(re.sub("<.*?>", " ", text))


@pytest.fixture(scope="module")
def study():
    return fsviz.run_study(noise(shift=2), **QUICK | {"shuffles": 3})


def test_a_distance_names_the_lowest_as_most_stable(study, tmp_path):
    values = study.table("stability").query("measure == 'canberra' and k == 10")
    steadiest = SELECTORS[values.selector[values.value.idxmin()]].label
    said = words(study, tmp_path, measures="canberra", k=10)
    assert f"between runs ranged from {values.value.min():.2f} for {steadiest}" in said
    assert "Low is stable" in said and "High is stable" not in said


def test_each_selectors_mean_with_shuffled_labels_is_drawn_beside_its_curve():
    study = fsviz.run_study(noise(60, shift=3), **QUICK | {"shuffles": 4})
    lines = [t for t in study.figure("stability", measures="kuncheva").data if np.size(t.y) > 5]
    table = study.stability.query("selector == 'anova_f' and measure == 'kuncheva'")
    for wanted in (table.value[3:6], table.shuffled[3:6]):
        assert any(np.allclose(np.array(t.y[3:6], float), wanted, atol=1e-6) for t in lines)
    assert table.value.iloc[4] > table.shuffled.iloc[4] + 0.2


def test_the_shuffled_level_is_mentioned_only_where_it_is_drawn(study, tmp_path):
    assert "Thin: with shuffled" in words(study, tmp_path)
    assert "Thin: with shuffled" not in words(study, tmp_path, overlays=())
    assert "Thin: with shuffled" not in words(fsviz.run_study(noise(shift=2), **QUICK), tmp_path)


def test_subsets_have_no_k(tmp_path):
    said = words(fsviz.run_study(fsviz.read(SAMPLES / "layouts/selections.csv")), tmp_path)
    assert "how often chosen" in said and not re.search(r"top (\d|k)|k = ", said)


def test_genes_have_no_bands(tmp_path):
    data, genes = noise(shift=2), Features(tuple(f"gene {i}x" for i in range(60)))
    said = words(
        fsviz.run_study(dataset(data.values, data.target.values, features=genes), **QUICK), tmp_path
    )
    assert "gene 10x" in said and not re.search(r"\bbands?\b", said, re.I)


def test_a_feature_that_no_run_lists_never_leads():
    lists = fsviz.read(SAMPLES / "layouts/name_lists.csv", total_features=500)
    names = fsviz.run_study(lists).figure("spectrum").layout.xaxis.ticktext
    assert names and not [name for name in names if "unlisted" in name]


def test_the_map_counts_runs_that_coincide():
    runs = fsviz.run_study(noise(shift=50), **QUICK).figure("map", k=5).data[0]
    assert "one of 10 at this point" in runs.text[0]


def test_an_error_axis_fits_its_curves():
    rng = np.random.default_rng(0)
    y = rng.normal(size=40)
    X = y[:, None] + rng.normal(size=(40, 30)) / 100
    figure = fsviz.run_study(X, y, **QUICK).figure("error")
    assert figure.layout.yaxis.range[1] < y.std() / 10
    assert figure.layout.annotations[0].text.startswith("Guessing")


def test_a_selector_has_its_own_colour_in_every_study(study):
    other = fsviz.run_study(noise(), **QUICK | {"selectors": "pls_vip,anova_f"})
    first, second = (
        {t.name: t.line.color for t in s.figure("stability").data} for s in (study, other)
    )
    assert first["ANOVA F"] == second["ANOVA F"]
    assert len(set(theme.COLOURS)) == len(SELECTORS)


def test_bands_match_on_the_axis_after_binning_whatever_k_is():
    data = noise()
    values = data.values.copy()
    values[data.y == 1, 20] += 12  # at 1040, which is 3 from its bin's centre
    planted = dataset(values, data.target.values)
    own = fsviz.run_study(planted, **QUICK)._analysis
    binned = fsviz.run_study(planted, **QUICK | {"preprocessing": "bin 4", "selectors": "pls_vip"})
    for k in (1, 14):
        found = Comparison.of(own, own.view(k=k), binned._analysis, "B")
        assert found.table.Found.tolist() == ["in both"]
    cropped = fsviz.run_study(planted, **QUICK | {"preprocessing": "keep 1060 1118"})._analysis
    assert (
        Comparison.of(own, own.view(k=1), cropped, "C")
        .table.Found[0]
        .endswith("not studied there)")
    )


def test_studies_that_differ_by_one_setting_are_told_apart_by_it():
    changes = {}, {"options": {"relieff": {"neighbours": 3}}}
    studies = [in_words(Settings.checked(each).resolved(noise()), {}) for each in changes]
    assert [text.lower() for text in differences(studies)] == [
        f"relieff: neighbours in each class: {n}" for n in (10, 3)
    ]


def test_an_address_gives_its_view_back(study):
    analysis = study._analysis
    view = analysis.view(
        k=3, selectors="relieff", focus=[("relieff", 2)], zoom=(1010.5, 1050), values_at=1020,
        model_selector="anova_f", overlays=(), tolerance=0.5, specificity=0.95, agreement=0.5,
    )  # fmt: skip
    query = dict(part.split("=") for part in address_of(analysis, view).split("&"))
    assert view_in(analysis, query) == view


@pytest.mark.parametrize(
    ("number", "text"),
    [(24900.0, "24,900"), (1.25e6, "1,250,000"), (2e-5, "0.00002"), (1750.5, "1750.5"), (0.0, "0")],
)
def test_numbers_are_written_as_people_write_them(number, text):
    assert written(number) == text


@pytest.mark.parametrize(
    ("text", "number"), [("1750,5", 1750.5), (" 1 750.5", 1750.5), ("0,125", 0.125), ("−3", -3)]
)
def test_typed_numbers(text, number):
    assert typed_number(text, "From") == number


@pytest.mark.parametrize("text", ["", "1,750", "1.750,5", "nan", "ten"])
def test_a_typed_number_that_is_unclear_names_its_box(text):
    with pytest.raises(InputError, match="“From”"):
        typed_number(text, "From")


@pytest.mark.parametrize(
    ("low", "high", "written"),
    [
        (0.8, 30, ["1", "2", "5", "10", "20"]),
        (1.5, 4.5, ["2", "3", "4"]),
        (0.5, 20_000, ["1", "10", "100", "1,000", "10,000"]),
        (9e-7, 6e-6, ["10<sup>-6</sup>", "2×10<sup>-6</sup>", "5×10<sup>-6</sup>"]),
    ],
)
def test_a_log_axis_has_a_few_round_ticks_within_its_values(low, high, written):
    assert theme.log_axis(np.array([0, low, high, np.nan]))["ticktext"] == written

"""Several properties, skewed amounts, filters and the effort for a large library."""

import numpy as np
import pandas as pd
import pytest
from made import dataset, planned

import fsviz
from fsviz.planning.settings import Settings

QUICK = {"repeats": 1, "shuffles": 0, "selectors": "anova_f,forward", "groups": "none"}
AXIS = 1100.0 + 4 * np.arange(100)
COLUMNS = [f"{x:g}" for x in AXIS]


def band(centre, width=14):
    return np.exp(-np.square((AXIS - centre) / width))


def mixtures(count, seed=0):
    """Oil absorbs at 1200 nm and protein at 1400 nm."""
    rng = np.random.default_rng(seed)
    amounts = pd.DataFrame(rng.normal(10, 1, (count, 2)), columns=["oil", "protein"])
    values = amounts.to_numpy() @ [band(1200), band(1400)] + 20 + rng.normal(0, 0.1, (count, 100))
    return amounts.join(pd.DataFrame(values, columns=COLUMNS))


def readings(table, centres, width):
    passed = np.exp(-4 * np.log(2) * np.square((AXIS - np.array(centres, float)[:, None]) / width))
    return table[COLUMNS].to_numpy() @ (passed / passed.sum(axis=1, keepdims=True)).T


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    table = mixtures(60).assign(set=["test", "train", "train", "train"] * 15)
    table.loc[[1, 2], "protein"] = np.nan
    table.to_csv(path := tmp_path_factory.mktemp("lab") / "feed.csv", index=False)
    return path


@pytest.fixture(scope="module")
def studies(file):
    settings = {name: value for name, value in QUICK.items() if name != "groups"}
    return fsviz.run_studies(fsviz.read(file, target="oil,protein", unit="nm"), **settings)


@pytest.mark.parametrize("name", ["oil", "protein"])
def test_each_property_has_the_numbers_of_its_own_study(studies, file, name):
    settings = {name: value for name, value in QUICK.items() if name != "groups"}
    own = fsviz.run_study(fsviz.read(file, target=name, unit="nm"), **settings)
    for table in ("stability", "error", "bands", "metrics", "predictions"):
        pd.testing.assert_frame_equal(studies[name].table(table), own.table(table))


def test_a_sample_that_lacks_one_property_serves_the_others(studies):
    assert studies.table("properties").samples.tolist() == [45, 43]


def test_a_share_holds_out_the_same_rows_for_every_property():
    found = fsviz.run_studies(mixtures(40), ["oil", "protein"], test_share=0.25, **QUICK)
    roles = [study.table("samples").role.tolist() for study in found.values()]
    assert roles[0] == roles[1] and roles[0].count("test") == 10


def test_a_column_with_a_comma_in_its_name_wins(tmp_path):
    table = mixtures(20).assign(**{"oil,protein": np.linspace(1, 2, 20)})
    table.to_csv(tmp_path / "a.csv", index=False)
    assert fsviz.read(tmp_path / "a.csv", target="oil,protein").labels.name == "oil,protein"


def test_one_model_file_predicts_and_moves_them_all(studies, tmp_path):
    studies.save(tmp_path)
    model, new = fsviz.open_model(tmp_path / "model.json"), mixtures(30, seed=1)
    truth = new[["oil", "protein"]]
    assert (model.predict(new[COLUMNS]) - truth).abs().to_numpy().max() < 0.5
    other = new[COLUMNS] + band(1200) - band(1400)
    assert (model.predict(other) - truth).abs().mean().min() > 0.7
    moved = model.transfer(other[:10], y=truth[:10])
    assert (moved.predict(other) - truth).abs().mean().max() < 0.2


def test_skewed_amounts_are_never_negative_and_their_intervals_grow():
    rng = np.random.default_rng(0)
    level = rng.normal(size=1120)
    X = np.outer(level, band(1200)) + 20 + rng.normal(0, 0.1, (1120, 100))
    y = np.exp(level + rng.normal(0, 0.25, 1120))
    study = fsviz.run_study(X[:120], y[:120], axis=AXIS, **QUICK)
    table = study.model().table("predictions", X[120:]).assign(truth=y[120:])
    assert table.low.min() >= 0
    thirds = [part for _, part in table.groupby(pd.qcut(table.predicted, 3), observed=True)]
    assert min(part.truth.between(part.low, part.high).mean() for part in thirds) >= 0.9
    widths = [(part.high - part.low).mean() for part in thirds]
    assert widths[2] > 2 * widths[0]


def test_filters_go_to_the_bands_and_predict_from_their_readings_alone():
    found = fsviz.run_studies(
        mixtures(60), ["oil", "protein"], preprocessing="filters 20", unit="nm", **QUICK
    )
    model, new = found.model(most=2), mixtures(20, seed=1)
    assert sorted(map(float, model.features)) == pytest.approx([1200, 1400], abs=8)
    read = model.predict(readings(new, model.features, 20))
    assert read.to_numpy() == pytest.approx(model.predict(new[COLUMNS]).to_numpy(), abs=1e-6)
    assert (read - new[["oil", "protein"]]).abs().to_numpy().max() < 0.3


def test_exchange_finds_a_pair_that_is_useless_apart():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 15)), rng.normal(size=80)
    X[:, 7] = 20 * rng.normal(size=80)
    X[:, 3] = X[:, 7] + y
    X[:, 11] += y  # the best one alone
    scores = fsviz.selectors.exchange(X, y, most=2, starts=40)
    assert scores.argmax() == 11 and set(np.flatnonzero(scores)) == {3, 7, 11}


@pytest.mark.parametrize(("given", "runs"), [({}, 10), ({"repeats": 5}, 50), ({"folds": 4}, 4)])
def test_a_large_library_gets_fewer_runs_unless_they_are_set(given, runs):
    rng = np.random.default_rng(0)
    data = dataset(rng.normal(size=(1600, 8)), ["a", "b"] * 800)
    assert len(planned(data, **given).splits) == runs
    assert Settings().repeats == 5

import numpy as np
import pytest
from made import analysed, dataset, noise, planned

from fsviz import InputError
from fsviz.planning.settings import SCHEMES, Settings
from fsviz.views.design import about_study


def test_each_repeat_tests_every_sample_once_in_stratified_folds():
    data = dataset(np.eye(50), ["a"] * 30 + ["b"] * 20)
    splits = planned(data).splits
    assert len(splits) == 50
    assert sorted(np.concatenate([split.test for split in splits[10:20]])) == list(range(50))
    assert {tuple(np.bincount(data.y[split.test])) for split in splits} == {(3, 2)}


@pytest.mark.parametrize(("scheme", "size"), [("kfold", 36), ("bootstrap", 40), ("subsample", 32)])
def test_runs_are_tested_on_the_rows_left_out(scheme, size):
    for split in planned(noise(), resampling=scheme).splits:
        assert len(split.train) == size
        assert sorted(set(range(40)) - set(split.train)) == split.test.tolist()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("labels", [["a"] * 18 + ["b"] * 18, ["before", "after", "after"] * 12])
def test_replicates_stay_on_one_side(scheme, labels):
    groups = np.repeat(np.arange(12), 3).astype(str)
    days = {"day": (np.arange(36) // 10).astype(str)}  # some specimens span two
    data = dataset(np.eye(36), labels, groups, columns=days)
    for split in planned(data, resampling=scheme, batch="day").splits:
        assert len(split.test)
        assert not set(groups[split.train]) & set(groups[split.test])


def test_a_small_class_means_fewer_folds_and_a_note():
    made = analysed(dataset(noise(24).values, ["a"] * 20 + ["b"] * 4), selectors="anova_f")
    assert len(made.selections.splits) == 20
    assert "4 folds instead of 10" in about_study(made)[1]


def test_missing_cells_are_filled_from_the_training_rows_alone():
    values = noise().values.copy()
    values[0, 0] = np.nan
    made = planned(dataset(values, ["a", "b"] * 20))
    run = next(i for i, split in enumerate(made.splits) if 0 in split.test)
    split = made.splits[run]
    assert made.corrections.base.applied(split.train, split.test)[1][0, 0] == pytest.approx(
        values[made.splits[run].train, 0].mean()
    )


@pytest.mark.parametrize(
    ("labels", "reason"),
    [("aaaaaaaa", "two classes"), ("abab", "Too few samples"), ("aaaaaaab", "“b” has only one")],
)
def test_data_that_cannot_be_resampled(labels, reason):
    with pytest.raises(InputError, match=reason):
        planned(dataset(np.eye(len(labels)), list(labels)))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"folds": 1}, "Folds should be at least 2"),
        ({"selectors": ["magic"]}, "no selector “magic”"),
        ({"consensus": ["chi2"]}, "two selectors or more"),
        ({"fold": 3}, "no setting “fold”"),
        ({"options": {"relieff": {"neighbours": 0}}}, "whole number from 1"),
    ],
)
def test_bad_settings(settings, reason):
    with pytest.raises(InputError, match=reason):
        Settings.checked(settings)

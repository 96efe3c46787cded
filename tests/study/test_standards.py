"""Moving a model by few, repeated or useless standards; and predicting rows with gaps."""

import numpy as np
import pandas as pd
import pytest
from made import ROOT, SAMPLES

import fsviz

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"selectors": "forward", "repeats": 1, "folds": 5, "shuffles": 0}
HERE = pd.read_csv(SAMPLES / "corn.csv")
THERE = pd.read_csv(ROOT / "benchmarks/data/corn_mp5.csv.gz")
AXIS = HERE.columns[-700:]


@pytest.fixture(scope="module")
def study():
    return fsviz.run_study(fsviz.read(SAMPLES / "corn.csv", target="Protein"), **QUICK)


def rmse(model, table):
    return np.sqrt(np.mean(np.square(model.predict(table[AXIS]) - table.Protein)))


def test_standards_named_by_numbers_are_paired_by_them(study, tmp_path):
    here, there = (each[AXIS].set_axis(range(1, 81)).rename_axis("id") for each in (HERE, THERE))
    there[:10].to_csv(tmp_path / "new.csv")
    expected = study.model().transfer(there[:10].to_numpy(), standards=here[:10].to_numpy())
    for old in (here, here[:10][::-1]):
        old.to_csv(tmp_path / "old.csv")
        moved = study.model().transfer(tmp_path / "new.csv", standards=tmp_path / "old.csv")
        assert moved.predict(there) == pytest.approx(expected.predict(there))


def test_scans_of_one_standard_give_no_constant_model(study):
    rng = np.random.default_rng(0)
    here, there = (t[AXIS].to_numpy()[0] + rng.normal(0, 1e-4, (6, 700)) for t in (HERE, THERE))
    with pytest.raises(fsviz.InputError, match="3 different"):
        study.model().transfer(there, y=np.full(6, HERE.Protein[0]))
    moved = study.model().transfer(there, standards=here)
    assert moved.predict(THERE[AXIS]).std() > HERE.Protein.std() / 2


@pytest.mark.parametrize("seed", range(5))
def test_a_move_is_never_worse_on_its_own_standards(study, seed):
    rows = HERE.sample(5, random_state=seed)
    model = study.model()
    moved = model.transfer(rows[AXIS], y=rows.Protein)
    record = moved._predictors[0].about["transfer"]
    assert record["after"] <= record["before"] == pytest.approx(rmse(model, rows))
    assert rmse(moved, HERE) < 2 * rmse(model, HERE)


def test_a_missing_reading_of_a_short_list_gives_a_reason_and_no_number(study):
    model = study.model(most=6)
    readings = HERE[sorted(model.features)][: len(model.features) + 1].copy()
    for place in range(len(model.features)):
        readings.iloc[place, place] = np.nan
    table = model.table("predictions", readings)
    assert table.predicted.isna().tolist() == [True] * len(model.features) + [False]
    assert all(name in why for name, why in zip(readings, table.warning, strict=False))


def test_a_gap_in_a_spectrum_gives_the_same_number_or_none(study):
    for model in (study.model(most=6), study.model(k=700)):
        whole = model.table("predictions", HERE[AXIS][:1]).iloc[0]
        rows = pd.concat([HERE[AXIS][:1]] * 699, ignore_index=True)
        rows = rows.mask(np.eye(699, 700) + np.eye(699, 700, 1) > 0)
        predicted = model.table("predictions", rows).predicted
        assert predicted.notna().mean() > 0.9
        assert (predicted - whole.predicted).abs().max() < (whole.high - whole.low) / 4


def test_a_blank_row_keeps_its_place(study, tmp_path):
    lines = HERE[["sample", *AXIS]][:4].to_csv(index=False).splitlines()
    for blank in ("", "," * 700):
        (tmp_path / "new.csv").write_text("\n".join([*lines[:3], blank, *lines[3:]]))
        table = study.model().table("predictions", tmp_path / "new.csv")
        assert table.predicted.isna().tolist() == [False, False, True, False, False]
    (tmp_path / "new.csv").write_bytes("\r\r\n".join(lines).encode())
    assert len(study.model().predict(tmp_path / "new.csv")) == 4

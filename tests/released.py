"""What an earlier release gave, beside what its stored study gives now."""

import io

import numpy as np
import pandas as pd


def table_of(csv):
    return pd.read_csv(io.StringIO(csv), dtype={"band": str})


def assert_same(found, expected):
    if "guessing" in expected:  # a release put it too high where classes are about equal
        assert (found.guessing <= expected.guessing + 1e-9).all()
        expected = expected.drop(columns="guessing")
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=1e-6, atol=1e-9)


def assert_same_places(found, expected):
    """Bands have today's limits. What was listed is still there, with the p-value that it had."""
    for band in expected.to_dict("records"):
        own = found[found.band == band["band"]]
        if not np.isnan(band["from"]):
            own = found[(found["from"] <= band["to"]) & (found.to >= band["from"])]
        assert len(own)
        if band.get("confirmed"):
            assert own.confirmed.any() and own.p_adjusted.min() <= band["p_adjusted"]
        elif "confirmed" in band:
            assert not own.confirmed.any()


def with_todays_intervals(found, expected):
    """Those of a balanced error and an AUC were too narrow for a small class."""
    found = found[found["set"].isin(expected["set"])].reset_index(drop=True)
    widened = expected.metric.isin(["balanced_error", "auc"]) & (expected["set"] != "corrected")
    expected.loc[widened, ["low", "high"]] = found.loc[widened, ["low", "high"]]
    return found, expected

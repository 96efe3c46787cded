import numpy as np
import pytest

from fsviz.web.samples import SAMPLES
from sample_data.make_first_stages import computed


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.file)
def test_what_is_shipped_is_what_a_run_gives(sample):
    """If not, run sample_data/make_first_stages.py."""
    shipped, fresh = sample.first_stage(), computed(sample)
    assert shipped.keys() == fresh.keys()
    if not fresh:
        return
    ours, theirs = shipped["selections"], fresh["selections"]
    assert (ours.correction, ours.methods) == (theirs.correction, theirs.methods)
    for mine, other in zip(ours.splits, theirs.splits, strict=True):
        np.testing.assert_array_equal(mine.train, other.train)
    for name, runs in theirs.runs.items():
        # Another processor may round a near tie the other way.
        assert np.mean(ours.runs[name].top(50) & runs.top(50)) >= 0.99 * np.mean(runs.top(50))
    np.testing.assert_allclose(shipped["bands"].overall.p, fresh["bands"].overall.p, atol=0.002)
    assert shipped["bands"].methods == fresh["bands"].methods
    assert [each.code for each in shipped["bands"].notes] == [e.code for e in fresh["bands"].notes]

import pytest
from hypothesis import HealthCheck, settings
from made import SAMPLES

import fsviz

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def coffee():
    return fsviz.read(SAMPLES / "coffee.csv")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow fixture go to one worker, so that it is made once."""
    for item in items:
        for shared in {"server", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{shared}"))

import pandas as pd
import pytest

from fsviz.bundled import bundled


@pytest.fixture(scope="session")
def corn():
    """The spectra, their moisture and the wavelengths."""
    table = pd.read_csv(bundled("sample_data") / "corn.csv")
    spectra = table.loc[:, "1100.0":]
    return spectra.to_numpy(), table["Moisture"].to_numpy(), spectra.columns.to_numpy(float)

"""How much fsviz takes on. Each limit can be changed with a FSVIZ_MAX_* variable."""

from functools import cache

from pydantic import PositiveInt

from fsviz.checked import FromEnvironment
from fsviz.data import InputError


class PastLimit(InputError):
    """The input may be sound, but it is too large."""


class Limits(FromEnvironment, env_prefix="FSVIZ_MAX_"):
    upload_mb: PositiveInt = 1000
    unpacked_mb: PositiveInt = 2000
    features: PositiveInt = 200_000
    samples: PositiveInt = 20_000
    cells: PositiveInt = 50_000_000
    runs: PositiveInt = 1000

    def check(self, name: str, amount: float, what: str) -> None:
        most = getattr(self, name)
        if amount > most:
            raise PastLimit(
                f"{what} is past the limit of {most:,}. Whoever runs this fsviz can raise it "
                f"with FSVIZ_MAX_{name.upper()}."
            )

    def check_table(self, samples: int, features: int, name: str) -> None:
        self.check("samples", samples, f"{name}: the number of samples, {samples:,},")
        self.check("features", features, f"{name}: the number of features, {features:,},")
        self.check("cells", samples * features, f"{name}: the number of values")

    def check_sheet(self, rows: int, columns: int, name: str, words: int = 0) -> None:
        """For cells still to be understood: names and titles come on top of the values."""
        # In memory a row costs as much as 25 numbers, and a cell of text as much as 10.
        self.check(
            "cells",
            max(25 * (rows - 1000), 10 * (words - 1000)),
            f"{name}: its size, counted in cells,",
        )
        self.check("features", columns - 1000, f"{name}: the number of columns")
        self.check(
            "cells", max(1, rows - 20) * max(1, columns - 20), f"{name}: the number of cells"
        )


@cache
def limits() -> Limits:
    return Limits.checked({})

"""Which regions of a spectrum matter, and whether to believe it."""

from typing import TYPE_CHECKING, Any

from fsviz import measures, selectors
from fsviz.api import open_model, open_study, read, run_studies, run_study
from fsviz.data import InputError

if TYPE_CHECKING:
    from fsviz.transformer import SelectTopK

__version__ = "1.3.0"
__all__ = [
    "InputError", "SelectTopK", "measures", "open_model", "open_study", "read", "run_studies",
    "run_study", "selectors",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name != "SelectTopK":
        raise AttributeError(f"module 'fsviz' has no attribute {name!r}")
    from fsviz.transformer import SelectTopK  # scikit-learn takes a second to import

    return SelectTopK

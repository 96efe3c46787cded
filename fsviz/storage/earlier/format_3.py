"""Format 3, as it was released."""

from typing import Any

from fsviz.storage import schema
from fsviz.storage.schema import kind
from fsviz.validation.evidence import Validation

KERNEL_AT, MOST_FOR_A_KERNEL = (2, 3, 5, 7, 10, 15, 20, 30, 50), 400  # lengths, and rows


def _validation(**fields: Any) -> Validation:
    few = fields["resampled"].samples <= MOST_FOR_A_KERNEL
    return Validation(**fields, kernel_at=KERNEL_AT if few else ())


SCHEMA = schema.SCHEMA | {
    "Validation": kind(_validation, "resampled judged_error by_batch uncorrected uncorrected_lists")
}

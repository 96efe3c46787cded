"""The public face: read files, run a study, and take its tables, figures and model."""

from fsviz.api.model import Model, PredictionWarning, open_model
from fsviz.api.running import ReadingWarning, read, run_studies, run_study
from fsviz.api.studies import Studies
from fsviz.api.study import Study, open_study

__all__ = [
    "Model", "PredictionWarning", "ReadingWarning", "Studies", "Study", "open_model", "open_study",
    "read", "run_studies", "run_study",
]  # fmt: skip

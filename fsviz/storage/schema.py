"""What is written for each kind of value. See docs/study-file.md and docs/model-file.md.

These names are the formats. When code is renamed, map the old name to the new one here.
"""

from typing import Any, NamedTuple

from fsviz.data import Dataset, Features, Rankings, Source
from fsviz.design.design import Design, Split
from fsviz.inference.records import Comparison, Inference, Replication, Verdict
from fsviz.inference.scatter import ScatterFit
from fsviz.metrics.calibration import Calibration, Growth
from fsviz.metrics.errors import Errors
from fsviz.metrics.intervals import Interval
from fsviz.metrics.optimism import Corrected
from fsviz.metrics.outliers import ClassDomain, Domain, Pca
from fsviz.metrics.thresholds import Threshold
from fsviz.models.blend import Mixture
from fsviz.models.declaration import Linear
from fsviz.models.kernels import Gaussian
from fsviz.models.mlp import Perceptron
from fsviz.models.neighbours import Neighbours
from fsviz.models.power import Power
from fsviz.models.scaling import Scaler
from fsviz.models.svm import OneAgainstOne
from fsviz.models.tuned import Discriminated
from fsviz.notes import Note
from fsviz.prediction.checks import Checks
from fsviz.prediction.final import FinalModel, Pipeline
from fsviz.prediction.transfer_map import TransferMap
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.preprocessing.steps import Transform
from fsviz.selection import Runs
from fsviz.target import Classes, Quantity
from fsviz.validation.evidence import HeldOut, Learning, Selections, Shuffle, Validation
from fsviz.validation.records import Candidate, Choice, Fit, ModelChoice, Within

VERSION = 4


class Kind(NamedTuple):
    build: Any  # takes the attributes as keywords
    fields: dict[str, str]  # stored name → attribute


def kind(build: Any, names: str, **renamed: str) -> Kind:
    return Kind(build, {name: name for name in names.split()} | renamed)


FITTED = {
    "Model": kind(FinalModel, "members classes mixture training power"),
    "Power": kind(Power, "exponent offset ceiling"),
    "Pipeline": kind(Pipeline, "preprocessor columns scaler fitted"),
    "Mixture": kind(Mixture, "shares head bounds"),
    "Preprocessor": kind(Preprocessor, "features ordinate fill transforms bridges diluted"),
    "Transform": kind(Transform, "step numbers learned"),
    "Features": kind(Features, "names axis unit shifts masses labels qc_rsd"),
    "Scaler": kind(Scaler, "means factors"),
    "Linear": kind(Linear, "weights intercepts"),
    "Gaussian": kind(Gaussian, "known gamma coefficients intercepts twin reach"),
    "Discriminated": kind(Discriminated, "inner head"),
    "OneAgainstOne": kind(OneAgainstOne, "weights intercepts sides"),
    "Perceptron": kind(Perceptron, "first biases second"),
    "Neighbours": kind(Neighbours, "known targets"),
    "Interval": kind(Interval, "value low high"),
}
MODEL_SCHEMA = FITTED | {
    "Checks": kind(Checks, "preprocessor columns classes shapes", limits="domain"),
    "Limits": kind(Domain, "pca limits"),
    "ClassLimit": kind(ClassDomain, "pca weights"),
    "Pca": kind(Pca, "means factors axes variances total"),
    "Calibration": kind(Calibration, "half_width slope offsets growth"),
    "Growth": kind(Growth, "lowest centre slope"),
    "Threshold": kind(Threshold, "positive margin sensitivity specificity"),
    "Move": kind(TransferMap, "taps offset slope shifts"),
}
SCHEMA = FITTED | {
    "Dataset": kind(
        Dataset,
        "values features samples target groups groups_name ordinate source technique columns rows "
        "test groups_in_doubt roles treatment",
    ),
    "Classes": kind(Classes, "name values"),
    "Quantity": kind(Quantity, "name values"),
    "Rankings": kind(Rankings, "scores features zero_is_unscored spectra source tie_seed"),
    "Source": kind(Source, "name checksums notes choices"),
    "Note": kind(Note, "code level data"),
    "Design": kind(Design, "specimen paired batch test covariates", labels="y"),
    "Split": kind(Split, "train test"),
    "Runs": kind(Runs, "scores order keep_ties zero_is_unscored sets"),
    "Selections": kind(
        Selections,
        "runs labels features versions same_splits methods failures design splits held_out "
        "correction",
        own_selectors="own",
    ),
    "Inference": kind(
        Inference, "verdict overall described levelled scatter methods raw pairs explained_by notes"
    ),
    "Comparison": kind(Comparison, "p band peaks pair replications weights"),
    "Replication": kind(Replication, "outcome p"),
    "ScatterFit": kind(ScatterFit, "baseline reference weights divides"),
    "Validation": kind(
        Validation, "resampled by_batch uncorrected uncorrected_lists kernel_at tried_powers"
    ),
    "Predictions": kind(
        HeldOut, "ks run row truth guess predicted margins classes samples corrections"
    ),
    "Losses": kind(Errors, "ks losses trivial tested test_share"),
    "Learning": kind(Learning, "quarter half"),
    "ModelChoice": kind(ModelChoice, "by_rule fits short covariates_error within"),
    "Within": kind(Within, "most rule choice"),
    "Choice": kind(Choice, "candidate corrected"),
    "Candidate": kind(Candidate, "selector place k uncorrected"),
    "Corrected": kind(Corrected, "error plain beyond_whole"),
    "Fit": kind(Fit, "candidate model test"),
    "Shuffle": kind(Shuffle, "measures ks curves lists"),
    "Verdict": kind(Verdict, "status reason p band_level"),
}

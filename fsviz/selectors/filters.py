"""The three selectors that cut each feature into bins and score its bins × classes table."""

import numpy as np

from fsviz.data import Floats
from fsviz.selectors.declaration import Selector
from fsviz.selectors.training import TrainingSet

DISCRETISATION = (
    "Discretisation: Fayyad UM, Irani KB (1993). Multi-interval discretization of "
    "continuous-valued attributes for classification learning. Proc. 13th IJCAI, 1022–1027."
)


def _chi2(training: TrainingSet) -> Floats:
    return training.bins.chi2.copy()


def _info_gain(training: TrainingSet) -> Floats:
    return training.bins.gain.copy()


def _gain_ratio(training: TrainingSet) -> Floats:
    bins = training.bins
    return bins.gain / np.where(bins.entropy > 0, bins.entropy, 1)


CHI2 = Selector(
    name="chi2",
    label="χ²",
    explanation="How unevenly the classes fall into a feature's low and high ranges.",
    citation="Liu H, Setiono R (1995). Chi2: feature selection and discretization of numeric "
    "attributes. Proc. 7th IEEE International Conference on Tools with Artificial Intelligence, "
    f"388–391. {DISCRETISATION}",
    method=_chi2,
    zero_is_unscored=True,
)

INFO_GAIN = Selector(
    name="info_gain",
    label="Info gain",
    explanation="How much knowing one feature reduces the doubt about a sample's class.",
    citation="Quinlan JR (1986). Induction of decision trees. Machine Learning 1, 81–106. "
    + DISCRETISATION,
    method=_info_gain,
    zero_is_unscored=True,
)

GAIN_RATIO = Selector(
    name="gain_ratio",
    label="Gain ratio",
    explanation="Like info gain, but it favours features that need only a few ranges to do it.",
    citation="Quinlan JR (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann, San Mateo. "
    + DISCRETISATION,
    method=_gain_ratio,
    zero_is_unscored=True,
)

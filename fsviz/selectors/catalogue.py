"""Every selector, in the order of the menus."""

from collections.abc import Iterable

import numpy as np

from fsviz.selectors.anova import ANOVA_F
from fsviz.selectors.competitive import CARS
from fsviz.selectors.declaration import Selector
from fsviz.selectors.elimination import SVM_RFE
from fsviz.selectors.exchange import EXCHANGE
from fsviz.selectors.filters import CHI2, GAIN_RATIO, INFO_GAIN
from fsviz.selectors.forest import RANDOM_FOREST
from fsviz.selectors.interval_pls import IPLS
from fsviz.selectors.one_rule import ONE_R
from fsviz.selectors.penalised import ELASTIC_NET
from fsviz.selectors.pls import PLS_VIP, SELECTIVITY_RATIO
from fsviz.selectors.projections import SPA
from fsviz.selectors.redundancy import MRMR
from fsviz.selectors.relief import RELIEFF
from fsviz.selectors.shrinkage import SHRINKAGE_LDA
from fsviz.selectors.stability import STABILITY_SELECTION
from fsviz.selectors.stepwise import FORWARD
from fsviz.selectors.training import TrainingSet
from fsviz.selectors.uninformative import MCUVE

_PAPER = CHI2, INFO_GAIN, GAIN_RATIO, RELIEFF, ONE_R, SVM_RFE
_MORE = ANOVA_F, PLS_VIP, SELECTIVITY_RATIO, ELASTIC_NET, RANDOM_FOREST
_FIELD = CARS, MCUVE, SPA, IPLS, FORWARD, MRMR, STABILITY_SELECTION

SELECTORS: dict[str, Selector] = {
    selector.name: selector for selector in (*_PAPER, *_MORE, *_FIELD, SHRINKAGE_LDA, EXCHANGE)
}


def compile_kernels(names: Iterable[str] = SELECTORS) -> None:
    """Compile these selectors' kernels, or load them from the cache, ahead of any study."""
    X, y = np.random.default_rng(0).random((8, 4)), np.arange(8) % 2
    training = TrainingSet(X, y, drawn_from=(TrainingSet(X, y), np.arange(8)))
    for name in names:
        SELECTORS[name].score(training)

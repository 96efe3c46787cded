"""Whether predictions can be relied on: intervals, probabilities, strangers and a transfer."""

import warnings

import numpy as np
from scipy.stats import gmean
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsviz
from benchmarks import sized, some
from benchmarks.calibration import CORRECTIONS, error, expert
from benchmarks.model_peers import ask
from benchmarks.populations import MEASURED, POPULATIONS, Population, simulated
from benchmarks.tasks import corn, tablets, tasks

STUDIES = sized(10, 1)
# Quantities without replicates, which the peer would split between its folds.
SINGLE = POPULATIONS[1], Population("Simulated, a quantity", simulated, (60,))
QUICK = sized({}, {"repeats": 1, "selectors": "anova_f"})
SETTINGS = {"shuffles": 0, "repeats": 2} | QUICK


def intervals(train, new, truth) -> list[float]:
    """Coverage; and the width over that of CV+ around the expert's model."""
    table = fsviz.run_study(train, **SETTINGS).model().table("predictions", new)
    _, best, components = expert(train.values, train.y, new)
    X, new = (CORRECTIONS[best](each) for each in (train.values, new))
    peer = ask("cv_plus", X=X, y=train.y, new=new, components=components)
    width = (table.high - table.low).mean() / np.ptp(peer[0], axis=1).mean() if peer else np.nan
    return [np.mean((table.low <= truth) & (truth <= table.high)), width]


def brier(train, new, truth) -> list[float]:
    """fsviz's, and that of a calibrated logistic regression on the same features."""
    model = fsviz.run_study(train, **SETTINGS).model()
    lead, members = (
        model._predictors[0].model.lead,
        truth[:, None] == np.array(train.labels.classes),
    )
    ours = model.table("predictions", new).filter(like="probability_").to_numpy()
    known, unseen = (lead.inputs(each)[0].T for each in (train.values, new))
    peer = CalibratedClassifierCV(make_pipeline(StandardScaler(), LogisticRegression(max_iter=999)))
    theirs = peer.fit(known, train.y).predict_proba(unseen)
    given = ~np.isnan(ours).any(axis=1)  # a rejected row has none
    return [np.square(each - members)[given].sum(axis=1).mean() for each in (ours, theirs)]


def strangers(train, test, left_out: str) -> list[float]:
    """Own samples accepted, strangers rejected, and ddsimca's rejected at the same acceptance."""
    train = train.take(np.flatnonzero(train.labels.values != left_out))
    own = test.labels.values != left_out
    model = fsviz.run_study(train, **SETTINGS | {"selectors": "anova_f"}).model()
    accepted = model.table("predictions", test.values).accepted.to_numpy(bool)
    theirs = np.nan
    if peer := ask("simca", X=train.values, y=train.y, new=test.values, components=3):
        distances = peer[0].min(axis=0)
        limit = np.quantile(distances[own], accepted[own].mean(), method="inverted_cdf")
        theirs = np.mean(distances[~own] > limit)
    return [accepted[own].mean(), 1 - accepted[~own].mean(), theirs]


def moved(target: str, source: str, destination: str) -> list[float]:
    """Over the error of a model trained there: unmoved, by pairs, by references. Then coverage."""
    (here, _), (there, test) = corn(source, target), corn(destination, target)
    model, native = (fsviz.run_study(each, shuffles=0, **QUICK).model() for each in (here, there))
    found = []
    for seed in range(STUDIES):
        rows = np.random.default_rng(seed).choice(len(here.samples), 10, replace=False)
        paired = model.transfer(there.values[rows], standards=here.values[rows])
        models = model, paired, model.transfer(there.values[rows], y=there.y[rows]), native
        *own, best = (error(each.predict(test.values), test) for each in models)
        table = paired.table("predictions", test.values)
        found.append(
            [*np.divide(own, best), np.mean((table.low <= test.y) & (test.y <= table.high))]
        )
    return list(gmean(found))


def report(name: str, rows: list[list[float]]) -> None:
    print(f"{name:40}" + "".join(f"{value:9.3f}" for value in np.mean(rows, axis=0)), flush=True)


def main() -> None:
    warnings.simplefilter("ignore")
    drawn = {
        each.name: [each.draw(1.5, np.random.default_rng([3, seed])) for seed in range(STUDIES)]
        for each in some((*POPULATIONS[4:6], *SINGLE, *MEASURED))
    }
    print("\n95% intervals: coverage, and width over MAPIE's CV+")
    train, test = tablets()
    report("Tablets, assay", [intervals(train, test.values, test.y)])
    for name, studies in drawn.items():
        if not studies[0].data.classes:
            report(name, [intervals(each.data, each.new, each.new_target) for each in studies])
    print("\nBrier score: fsviz, and scikit-learn's calibrated classifier")
    for name, studies in drawn.items():
        if studies[0].data.classes:
            report(name, [brier(each.data, each.new, each.new_target) for each in studies])
    print("\nEach class left out in turn: own accepted, strangers rejected, and by ddsimca")
    by_task: dict[str, list[list[float]]] = {}
    for name, train, test in tasks():
        if 2 < len(train.labels.classes) <= 6 and train.features.axis is not None:
            by_task.setdefault(name, []).extend(strangers(train, test, c) for c in train.classes)
    for name, rows in by_task.items():
        report(name, rows)
    print("\nCorn with 10 standards: unmoved, moved by pairs, moved by references, and coverage")
    for way in some([("m5", "mp5"), ("mp5", "m5")]):
        each = [moved(target, *way) for target in some(("Oil", "Protein", "Starch"))]
        report(" to ".join(way), [list(gmean(each))])

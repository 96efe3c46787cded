"""Made the files beside it from simulated data, when run with commit 4df6190.

They are format 1 for good, and `expected/` is what that release gave for them: never remake them.
"""

import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from fsviz.export.study_file import write_study
from fsviz.store import Record, Store

import fsviz
from fsviz.api import Study

HERE = Path(__file__).parent
QUICK = {"repeats": 2, "folds": 4}


def table():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(36, 24)).cumsum(axis=1) / 4 + rng.normal(size=(36, 24))
    values[1::2, 5:8] += 2.5
    fat = 20 + values[:, 14:17].sum(axis=1) + rng.normal(0, 0.5, 36)
    labels = pd.DataFrame({"class": ["a", "b"] * 18, "fat": fat})
    spectra = pd.DataFrame(values, columns=1000 + 2 * np.arange(24))
    whole = pd.concat([labels, spectra], axis=1).round(4)
    return whole.set_axis(pd.Index([f"s{i:02}" for i in range(36)], name="sample"))


def gap(X, y):
    return np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))


def studies():
    def run(target, **settings):
        data = fsviz.read(HERE / "spectra.csv", target=target, unit="nm")
        return fsviz.run_study(data, **QUICK | settings)._analysis.results

    classes = run("class", bagged="anova_f", bags=3)
    yield "classes", "spectra.csv", classes
    yield "quantity", "spectra.csv", run("fat", bagged="anova_f", bags=3, preprocessing="msc")
    yield "own", "spectra.csv", run("class", selectors=["chi2", gap], shuffles=0)
    yield "paper", "spectra.csv", run("class", preset="paper")
    yield "unfinished", "spectra.csv", replace(classes, shuffles=classes.shuffles[:3])
    yield "ranked_only", "spectra.csv", replace(classes, errors=None, shuffles=())
    Study("", classes).table("ranks").to_csv(HERE / "ranks.csv", index=False)
    ranks = fsviz.run_study(fsviz.read(HERE / "ranks.csv"))
    yield "rankings", "ranks.csv", ranks._analysis.results


if __name__ == "__main__":
    table().to_csv(HERE / "spectra.csv")
    (HERE / "expected").mkdir()
    store = Store(HERE / "data")
    for name, file, results in studies():
        with (HERE / f"{name}.fsviz").open("wb") as stream:
            write_study(name, results, stream)
        study = Study(name, results)
        for part in ("stability", "error", "bands", "ranks"):
            study.table(part).to_csv(HERE / f"expected/{name}_{part}.csv.gz", index=False)
        if name == "quantity":
            study.save(HERE / "saved")
            shutil.move(HERE / "saved/settings.json", HERE)
            shutil.rmtree(HERE / "saved")
        if name in ("own", "paper", "ranked_only"):
            continue
        upload = store.new_upload()
        store.add_file(upload, file, io.BytesIO((HERE / file).read_bytes()))
        record = Record(
            name=name, summary=results.data.describe(), upload=upload, checksums=(),
            choices=dict(results.data.source.choices), settings=results.settings,
        )  # fmt: skip
        store.add_study(record, results.data, results.parts)
        if name == "unfinished":
            store.update(record.id, state="cancelled")
    for folder in ("locks", "callbacks"):
        shutil.rmtree(HERE / "data" / folder)
    sparse = {"reading": {"target": "fat", "unit": "nm"}, "study": QUICK | {"shuffles": 0}}
    (HERE / "sparse_settings.json").write_text(json.dumps(sparse))
    data = fsviz.read(HERE / "spectra.csv", **sparse["reading"])
    error = fsviz.run_study(data, **sparse["study"]).error
    error.to_csv(HERE / "expected/sparse_error.csv.gz", index=False)

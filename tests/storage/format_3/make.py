"""Made the files beside it from simulated data, when run with commit 7fa8955.

They are format 3 for good, and `expected.json.gz` is what that release gave for them: never
remake them.
"""

import gzip
import io
import json
import shutil
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import fsviz
from fsviz.api import Study
from fsviz.storage.store import Record, Store

HERE = Path(__file__).parent
QUICK = {"repeats": 2, "folds": 4, "selectors": "relieff,anova_f"}
TABLES = "stability", "error", "bands", "pairs", "metrics", "predictions", "model_features"
AXIS = 1000 + 4 * np.arange(48)


def band(centre):
    return np.exp(-np.square((AXIS - centre) / 9))


def table(seed, rows=48, offset=0.0):
    rng = np.random.default_rng(seed)
    ill, kind, amount = np.arange(rows) % 2, np.arange(rows) % 3, rng.normal(size=(rows, 3))
    age = 50 + 9 * ill + 6 * rng.normal(size=rows)
    heights = np.c_[0.3 * ill, 0.25 * (kind == 0), 0.25 * (kind == 1), 0.01 * age, 0.1 * amount]
    centres = 1030, 1070, 1090, 1170, 1110, 1130, 1150
    values = 1 + np.sin(AXIS / 25) / 2 + heights @ np.array([band(c) for c in centres])
    values += rng.normal(0, 0.02, values.shape)
    gain = rng.uniform(0.7, 1.3, rows)
    labels = {
        "class": np.array(["a", "b"])[ill],
        "kind": np.array(["x", "y", "z"])[kind],
        "luck": np.resize(["p", "q", "q", "p"], rows),
        "thick": np.where(gain > 1, "thick", "thin"),
        "fat": 10 + amount[:, 0] + np.square(amount[:, 1]) + rng.normal(0, 0.1, rows),
        "bent": np.square(ill + kind - 1.5) + rng.normal(0, 0.05, rows),
        "age": age.round(),
        "day": np.repeat(["mon", "tue", "wed", "thu"], rows // 4),
        "set": np.repeat(["train", "test"], [rows - 12, 12]),
    }
    values = values * gain[:, None] + rng.normal(offset, 0.1, (rows, 1)) + offset * band(1030)
    whole = pd.concat([pd.DataFrame(labels), pd.DataFrame(values, columns=AXIS)], axis=1).round(4)
    return whole.set_axis(pd.Index([f"s{seed}{i:02}" for i in range(rows)], name="sample"))


def ions():
    rng = np.random.default_rng(4)
    values = np.exp(rng.normal(8, 0.5, (30, 16)) + rng.normal(0, 1, 16))
    values[1::2, 3] *= 4
    frame = pd.DataFrame(values.round(), columns=[f"M{j}" for j in range(1, 17)])
    frame.insert(0, "class", np.resize(["a", "b"], 30))
    return frame


def studies():
    def run(target, file="spectra.csv", reading=(), **settings):
        unit = {"unit": "nm"} if file == "spectra.csv" else {}
        data = fsviz.read(HERE / file, target=target, groups="none", **unit | dict(reading))
        plain = {"adjust": (), "test_where": "none"}
        return fsviz.run_study(data, **QUICK | plain | settings)._analysis.results

    classes = run("class", selectors=None, adjust="age", omit=[3])
    yield "classes", classes
    yield "quantity", run("fat", selectors="anova_f,forward", test=HERE / "new.csv")
    yield "curved", run("bent", selectors="relieff,forward", preprocessing="msc")
    yield "marked", run("kind", test_where="set=test", reading={"exclude": "s001"})
    yield "batches", run("class", batch="day")
    yield "nothing", run("luck")
    yield "scatter", run("thick")
    yield "did_not_hold", run("class", test=HERE / "moved.csv")
    yield "few_shuffles", run("class", shuffles=2, preprocessing="snv,savgol 5 2 1")
    yield "unfinished", replace(classes, shuffles=classes.shuffles[:3], verdict=None)
    later = dict.fromkeys(("refits", "validation", "choice", "learning", "verdict"))
    yield "ranked_only", replace(classes, shuffles=(), **later)
    yield "paper", run("class", preset="paper")
    yield "ions", run("class", "ions.csv")
    yield "from_format_2", fsviz.open_study(HERE.parent / "format_2/marked.fsviz")._analysis.results
    yield (
        "rankings",
        fsviz.run_study(fsviz.read(HERE.parent / "format_2/ranks.csv"))._analysis.results,
    )


def published(name, study):
    results = study._analysis.results
    found = {"findings": study.table("findings").to_csv(index=False)}
    for each in TABLES[: 7 if results.choice else 4]:
        found[each] = study.table(each).to_csv(index=False)
    if results.bands:
        found["p"] = results.bands.p.tolist()
    if results.choice and name not in ("ions", "from_format_2"):
        found["lowest"] = study.table("metrics", model_rule="lowest").to_csv(index=False)
        found["new"] = study.model().predict(HERE / "new.csv").tolist()
    if name in ("classes", "quantity"):
        for most in (4, 6, 13):
            found[f"most {most}"] = study.table("metrics", model_most=most).to_csv(index=False)
            found[f"new {most}"] = study.model(most=most).predict(HERE / "new.csv").tolist()
    if name == "curved":
        for k in (4, 5, 6):
            found[f"picked {k}"] = study.model("relieff", k).predict(HERE / "new.csv").tolist()
    return found


def models():
    classes, quantity = (fsviz.open_study(HERE / f"{n}.fsviz") for n in ("classes", "quantity"))
    yield "threshold", classes.model(positive="b", specificity=0.95)
    yield "blend", quantity.model(k=len(AXIS))
    yield "short", quantity.model(most=5)
    yield "moved", classes.model().transfer(HERE / "moved.csv", standards=HERE / "new.csv")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table(0).to_csv(HERE / "spectra.csv")
    table(1, 24).drop(columns="set").to_csv(HERE / "new.csv")
    table(1, 24, 0.8).drop(columns="set").to_csv(HERE / "moved.csv")
    ions().to_csv(HERE / "ions.csv", index=False)
    store, expected = Store(HERE / "data"), {}
    for name, results in studies():
        study, folder = Study(name, results), Path(tempfile.mkdtemp())
        study.save(folder)
        shutil.move(folder / "study.fsviz", HERE / f"{name}.fsviz")
        expected[name] = published(name, fsviz.open_study(HERE / f"{name}.fsviz"))
        if name == "marked":
            shutil.move(folder / "settings.json", HERE)
        if name in ("marked", "unfinished", "ranked_only"):
            upload = store.new_upload()
            store.add_file(upload, "spectra.csv", io.BytesIO((HERE / "spectra.csv").read_bytes()))
            record = Record(
                name=name,
                summary=results.data.describe(),
                upload=upload,
                checksums=(),
                choices=dict(results.data.source.choices),
                settings=results.settings,
            )
            state = "finished" if name == "marked" else "cancelled"
            store.add_study(record, results.data, results.parts, state)
    predicted = {}
    for name, model in models():
        model.save(HERE / f"{name}_model.json")
        predicted[name] = model.table("predictions", HERE / "new.csv").to_csv(index=False)
    for folder in ("locks", "callbacks"):
        shutil.rmtree(HERE / "data" / folder)
    document = {"studies": expected, "models": predicted}
    (HERE / "expected.json.gz").write_bytes(gzip.compress(json.dumps(document).encode()))

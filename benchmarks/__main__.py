from argparse import ArgumentParser

from benchmarks import (
    another_lab,
    calibration,
    dashboard,
    estimate,
    export,
    field,
    filters,
    large,
    load,
    measures,
    models,
    predicting,
    promises,
    reader,
    reading,
    release,
    reliance,
    scale,
    selectors,
    truthfulness,
)

BENCHMARKS = {
    "selectors": selectors.main,
    "measures": measures.main,
    "models": models.main,
    "calibration": calibration.main,
    "filters": filters.main,
    "field": field.main,
    "predicting": predicting.main,
    "reliance": reliance.main,
    "release": release.main,
    "large": large.main,
    "promises": promises.main,
    "another_lab": another_lab.main,
    "truthfulness": truthfulness.main,
    "power": truthfulness.power,
    "techniques": truthfulness.techniques,
    "reading": reading.main,
    "reader": reader.main,
    "rules": reader.rules,
    "estimate": estimate.main,
    "export": export.main,
    "dashboard": dashboard.main,
    "first_click": dashboard.first_click,
    "scale": scale.main,
    "load": load.main,
}

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks", description="Time fsviz on this machine.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark called {min(unknown)}")
    for name in names:
        BENCHMARKS[name]()

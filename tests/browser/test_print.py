"""Every exported figure can be used as it is: no text lies on other text, or is cut off."""

import numpy as np
import pytest
from made import dataset

import fsviz
from fsviz.data import Features

FAULTS = """() => {
  const svg = document.querySelector("svg"), { width, height } = svg.viewBox.baseVal;
  svg.style = `width: ${width}px; height: ${height}px`; // the tolerances are in its own pixels
  const whole = svg.getBoundingClientRect(), found = [];
  const boxed = (selector) => [...document.querySelectorAll(selector)]
    .map((element) => ({ words: element.textContent, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.width);
  const texts = boxed("text").filter(({ words }) => words.trim());
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const meet = (a, b) => shared(a, b, "left", "right") > 1.5 && shared(a, b, "top", "bottom") > 2.5;
  const inside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1
    && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const legend = boxed(".legend .bg")[0];
  texts.forEach((a, i) => {
    if (!inside(a.box, whole)) found.push(`cut: ${a.words}`);
    for (const b of texts.slice(0, i))
      if (meet(a.box, b.box)) found.push(`${a.words} on ${b.words}`);
  });
  for (const a of boxed(".legendtext"))
    if (!inside(a.box, legend.box)) found.push(`hidden: ${a.words}`);
  for (const a of boxed(".scatterlayer .point"))
    if (!inside(a.box, whole)) found.push("cut: a point");
  return found;
}"""
MANY = (
    "chi2,info_gain,gain_ratio,relieff,one_r,svm_rfe,anova_f,pls_vip,selectivity_ratio,"
    "elastic_net,cars,mcuve,forward,mrmr"
)
QUICK = {"folds": 3, "repeats": 1, "shuffles": 0}


def classes(count, features=None):
    labels = np.arange(60) % count
    values = np.random.default_rng(0).normal(size=(60, 60))
    values[np.arange(60), 5 * labels] += 6
    names = [f"Longissimus thoracis, farm {label}" for label in labels]
    return dataset(24_900 + 1000 * values, names, **({"features": features} if features else {}))


def one_selector():
    return fsviz.run_study(classes(2), selectors="anova_f", **QUICK | {"shuffles": 1})


def crowded():
    return fsviz.run_study(classes(10), selectors=MANY, bagged="selectivity_ratio", bags=2, **QUICK)


def genes():
    names = Features(tuple(f"ENSG000001{i:05}_HLA-DRB{i}" for i in range(60)))
    return fsviz.run_study(
        classes(10, names), selectors="anova_f,relieff", classifier="pls", **QUICK
    )


def noise_for_a_quantity():
    rng = np.random.default_rng(1)
    axis, target = np.arange(1100, 1220, 2), rng.normal(24_900, 3000, 40)
    settings = QUICK | {"shuffles": 19, "selectors": "anova_f,pls_vip"}
    return fsviz.run_study(rng.normal(size=(40, 60)) * 1e-5, target, axis=axis, **settings)


@pytest.mark.parametrize(
    ("make", "view"),
    [
        (one_selector, {"measures": "kuncheva,canberra,jensen_shannon_subset", "values_at": 1000}),
        (crowded, {"profile": "difference", "values_at": 1000}),
        (genes, {"map_dimensions": 3}),
        (noise_for_a_quantity, {"profile": "scores"}),
    ],
)
def test_no_text_overlaps_or_is_cut(make, view, open_tab, tmp_path):
    make().save(tmp_path, **view)
    report, sheet = open_tab((tmp_path / "report.html").as_uri()), open_tab("about:blank")
    report.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    report.until("agreement", "g.layout")
    faults = {}
    for button in report.page.locator(".figure:has(.trace, canvas) + p [data-format=svg]").all():
        with report.page.expect_download() as download:
            button.click()
        name = download.value.suggested_filename
        download.value.save_as(tmp_path / name)
        sheet.page.set_content((tmp_path / name).read_text("utf-8"))
        faults[name] = sheet.page.evaluate(FAULTS)
    assert len(faults) >= 14
    assert {name: found for name, found in faults.items() if found} == {}

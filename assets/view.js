// The links between the study's controls that need no server.
(() => {
  const SETTLE_MS = 70;
  const dash = (window.dash_clientside ??= {});
  const trigger = () => dash.callback_context.triggered[0].prop_id;
  const DOUBLE_CLICK_MS = 350;
  let settling, saving, picking, doubleClickAt = -Infinity;
  let writtenAt = [];

  // These buttons are in plain HTML, which Dash does not see.
  document.addEventListener("click", ({ target }) => {
    const band = target.closest("[data-at]")?.dataset;
    if (band || target.id === "whole") {
      dash.set_props("zoom", { data: band?.from ? [+band.from, +band.to] : [] });
      dash.set_props("values-at", { data: band ? +band.at : null });
      if (band) document.querySelector(".panel:has(#spectrum)").scrollIntoView({ behavior: "smooth" });
    }
    if (target.id === "show-all") dash.set_props("selectors", { value: [...document.querySelectorAll("#selectors input")].map((box) => +box.value) });
    const setUp = document.getElementById("change-setup")?.href;
    const { setUp: changes, show, sample, omit } = target.dataset;
    if (changes) location.assign(`${setUp}&${changes}`);
    if (show) {
      const view = JSON.parse(show);
      for (const [id, value] of Object.entries(view)) dash.set_props(id, { value });
      if (view.tab) document.querySelector(".details").scrollIntoView({ behavior: "smooth" });
    }
    if (sample) dash.set_props(setUp ? "sample" : "setup-sample", { data: +sample });
    if (omit && setUp) location.assign(`${setUp}&omit=${omit}`);
    else if (omit) dash.set_props("omit-toggled", { data: { numbers: omit.split(",").map(Number), at: Date.now() } });
    if (target.dataset.selector) {
      dash.set_props("selectors", { value: [+target.dataset.selector] });
      dash.set_props("k", { data: +target.dataset.k });
    }
  });

  // A double click zooms out, and its first half must pick nothing.
  document.addEventListener("mousedown", ({ detail }) => {
    if (detail < 2) return;
    clearTimeout(picking);
    doubleClickAt = performance.now();
  }, true);

  // A header's menu in the table as it is read, or a button that does the same.
  const point = (column, action) => dash.set_props("pointed", { data: { column: column ?? "", action, at: Date.now() } });
  document.addEventListener("change", ({ target }) => target.matches("select[data-column]") && point(target.dataset.column, target.value));
  document.addEventListener("click", ({ target }) => target.dataset.point && point(target.dataset.column, target.dataset.point));

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "search-saved") return;
    const words = target.value.toLowerCase().split(" ");
    for (const study of document.querySelectorAll(".saved li")) study.hidden = !words.every((word) => study.textContent.toLowerCase().includes(word));
  });

  // The browser's tab has the study's name.
  new MutationObserver(() => {
    const name = document.getElementById("study-name")?.textContent;
    const title = name ? `${name} · fsviz` : "fsviz";
    if (document.title !== title) document.title = title;
  }).observe(document.body, { childList: true, characterData: true, subtree: true });

  addEventListener("focus", () => document.querySelector(".comparison table") && dash.set_props("returned", { data: Date.now() }));

  // At once, since a reload may follow. Browsers take only so many writes to the history
  // (Safari 100 in ten seconds), so a long drag of a slider waits for a pause.
  function remember(state, address) {
    const page = location.pathname;
    const write = () => {
      writtenAt.push(performance.now());
      if (location.pathname === page) history.replaceState(state, "", address);
    };
    clearTimeout(saving);
    writtenAt = writtenAt.filter((time) => performance.now() - time < 10_000);
    if (writtenAt.length < 50) write();
    else saving = setTimeout(write, 250);
  }

  dash.view = {
    toggleSamples: ({ numbers }, omitted) =>
      [...omitted.filter((n) => !numbers.includes(n)), ...numbers.filter((n) => !omitted.includes(n))].sort((a, b) => a - b),

    selectorsChosen([usual = [], more = []], [offered = []]) {
      const count = usual.length + more.length;
      return `${usual.length === offered.length && !more.length ? "The usual " : ""}${count} selector${count === 1 ? "" : "s"}`;
    },
    clickK(onStability, onDetail, stops, tab) {
      const k = trigger() === "stability.clickData" ? onStability?.points[0].x : tab === "error" && onDetail?.points[0].x;
      return Number.isFinite(k) ? Math.min(Math.max(1, Math.round(k)), stops.at(-1)) : dash.no_update;
    },

    settleK(k) {
      clearTimeout(settling);
      settling = setTimeout(() => document.getElementById("k-box") && dash.set_props("settled-k", { data: k }), SETTLE_MS);
    },

    pickRuns(click, lasso) {
      if (trigger() === "unpick.n_clicks") {
        dash.set_props("map", { clickData: null }); // so that the same run can be clicked again
        return [];
      }
      const points = (trigger() === "map.clickData" ? click : lasso)?.points ?? [];
      const runs = points.map((point) => point.customdata).filter((run) => run && run[1] !== null);
      return runs.length ? runs : dash.no_update;
    },

    pickSample(onDetail, onValues) {
      const sample = (trigger() === "detail.clickData" ? onDetail : onValues)?.points[0].customdata;
      if (sample === undefined) throw dash.PreventUpdate;
      document.querySelector(".details").scrollIntoView({ behavior: "smooth", block: "nearest" });
      return [sample, "samples"];
    },

    // A row of the pairs' picture, or a place on the ROC curve.
    pickInDetail(click, tab) {
      const point = click?.points[0];
      if (point && tab === "pairs") dash.set_props("pair", { value: point.y });
      const onRoc = point && tab === "model" && point.curveNumber === 1 && !document.querySelector(".threshold").hidden;
      if (onRoc) dash.set_props("specificity", { value: String(Math.max(1, Math.floor(1000 * (1 - point.x)) / 10)) });
    },

    pickFeature(click) {
      clearTimeout(picking);
      if (!click || performance.now() - doubleClickAt < 2 * DOUBLE_CLICK_MS) return;
      const [point] = click.points;
      picking = setTimeout(() => document.getElementById("k-box") && dash.set_props("values-at", { data: point.customdata ?? point.x }), DOUBLE_CLICK_MS);
    },

    zoomSpectrum(change) {
      const ends = [change["xaxis.range[0]"], change["xaxis.range[1]"]];
      if (ends.every(Number.isFinite)) return ends.map((end) => +end.toPrecision(7)).sort((a, b) => a - b);
      return change["xaxis.autorange"] || change["xaxis.range"] ? [] : dash.no_update;
    },

    followMeasures(chosen, mapped, options) {
      const mappable = chosen.filter((name) => options.some((option) => option.value === name));
      return mappable.length && !mappable.includes(mapped) ? mappable[0] : dash.no_update;
    },

    showTolerance: (chosen, mapped, users) => ![...chosen, mapped].some((name) => users.split(" ").includes(name)),

    // `optional` names are left out when empty, which is their default.
    writeAddress(names, optional, values) {
      const query = names.flatMap((name, i) => {
        if (values[i] == null || values[i] === "" || (optional.includes(name) && !values[i].length)) return [];
        return `${name}=${[values[i]].flat().map((part) => encodeURIComponent([part].flat().join("."))).join(",")}`;
      }).join("&");
      for (const link of document.querySelectorAll("a.export")) link.search = query + (link.dataset.also ?? "");
      remember(null, `?${query}`);
    },

    // The set-up is kept with its entry in the history, for a reload and for Back.
    // A test file may have given it another upload.
    keepTyped: (draft, choices, name, upload) => remember({ typed: dash.callback_context.inputs_list }, upload + location.search),
    typedBefore: () => history.state?.typed ?? null,
  };
})();

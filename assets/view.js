// The links between the study's controls that need no server.
(() => {
  const SETTLE_MS = 160;
  const dash = (window.dash_clientside ??= {});
  const trigger = () => dash.callback_context.triggered[0].prop_id;
  let settling;

  // These buttons are in plain HTML, which Dash does not see.
  document.addEventListener("click", ({ target }) => {
    if (target.matches("a.export")) target.search = location.search; // export what is shown
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target) && !target.matches("a");
    const band = target.closest("[data-from]")?.dataset;
    if (band || target.id === "whole") {
      dash.set_props("zoom", { data: { span: band ? [+band.from, +band.to] : null, at: Date.now() } });
      document.getElementById("spectrum").scrollIntoView({ behavior: "smooth", block: "center" });
    }
    if (target.dataset.press) document.getElementById(target.dataset.press).click();
    const setUp = document.getElementById("change-setup")?.href;
    const { addSteps, sample, omit } = target.dataset;
    if (addSteps) location.assign(`${setUp}&add=${encodeURIComponent(addSteps)}`);
    if (sample) dash.set_props("sample", { data: +sample });
    if (omit && setUp) location.assign(`${setUp}&omit=${omit}`);
    else if (omit) dash.set_props("omit-toggled", { data: { numbers: omit.split(",").map(Number), at: Date.now() } });
    if (target.dataset.selector) {
      dash.set_props("selectors", { value: [+target.dataset.selector] });
      dash.set_props("k-box", { value: +target.dataset.k });
    }
  });

  dash.view = {
    toggleSamples: ({ numbers }, omitted) =>
      [...omitted.filter((n) => !numbers.includes(n)), ...numbers.filter((n) => !omitted.includes(n))].sort((a, b) => a - b),

    moveK(stop, typed, onStability, onDetail, stops, current, tab) {
      const wanted = {
        "k-slider.value": stops[stop],
        "k-box.value": typed,
        "stability.clickData": onStability?.points[0].x,
        "detail.clickData": tab === "error" && onDetail?.points[0].x,
      }[trigger()];
      if (typeof wanted !== "number") throw dash.PreventUpdate;
      const k = Math.min(Math.max(1, Math.round(wanted)), stops.at(-1));
      const nearest = stops.reduce((best, value, i) => (Math.abs(value - k) < Math.abs(stops[best] - k) ? i : best), 0);
      clearTimeout(settling);
      settling = setTimeout(() => document.getElementById("k-box") && dash.set_props("settled-k", { data: k }), SETTLE_MS);
      return [k === current ? dash.no_update : k, nearest === stop ? dash.no_update : nearest, k === typed ? dash.no_update : k];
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

    followMeasures(chosen, mapped, options) {
      const mappable = chosen.filter((name) => options.some((option) => option.value === name));
      return mappable.length && !mappable.includes(mapped) ? mappable[0] : dash.no_update;
    },

    showTolerance: (chosen, mapped, users) => ![...chosen, mapped].some((name) => users.split(" ").includes(name)),

    writeAddress(names, values) {
      const query = names.flatMap((name, i) => {
        if (values[i] == null || (name === "focus" && !values[i].length)) return [];
        return `${name}=${[values[i]].flat().map((part) => encodeURIComponent([part].flat().join("."))).join(",")}`;
      });
      history.replaceState(null, "", `?${query.join("&")}`);
    },
  };
})();

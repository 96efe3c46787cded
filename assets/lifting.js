// Pointing at a selector, on its chip, its curve or its cloud, lifts it in every view.
(() => {
  const REST_MS = 90; // before the spectrum is asked for, which the server colours anew
  const NEAR_PX = 12;
  const sheet = document.head.appendChild(document.createElement("style"));
  const watched = new WeakSet();
  let lifted = null, resting;

  function lift(number) {
    if (number === lifted) return;
    lifted = number;
    // plotly makes a trace's uid part of its class, and theme.py puts the selector's number in it.
    const others = `.trace[class*="trace_s"]:not([class*="trace_s${number}_"])`;
    sheet.textContent = number === null ? "" : `
      ${others} { opacity: 0.1 !important; }
      .trace[class*="trace_s${number}_"] .js-line { stroke-width: 3px !important; }
      .trace[class*="trace_s${number}_shuffled"] .js-line { stroke-width: 1.2px !important; stroke-opacity: 1 !important; }
      .chips label:has([value="${number}"]) { background: var(--wash); border-color: var(--accent); }`;
    clearTimeout(resting);
    resting = setTimeout(() => document.getElementById("k-box") && window.dash_clientside.set_props("lifted", { data: lifted }), REST_MS);
  }

  const numberOf = ({ data }) => /^_s(\d+)_/.exec(data.uid ?? "")?.[1];

  // The curves answer with every selector at that k, so the nearest is taken.
  function onHover({ points, yvals }) {
    const away = ({ y, yaxis }) => (points.length > 1 ? Math.abs(yaxis.d2p(y) - yaxis.d2p(yvals[0])) : 0);
    const [nearest] = points.filter((point) => numberOf(point) && away(point) < NEAR_PX).sort((a, b) => away(a) - away(b));
    lift(nearest ? +numberOf(nearest) : null);
  }

  function follow({ target }) {
    const chip = target.closest?.("#selectors label")?.querySelector(":checked");
    const plot = target.closest?.(":is(#stability, #map, #detail) .js-plotly-plot");
    if (plot?.on && !watched.has(plot)) {
      watched.add(plot);
      plot.on("plotly_hover", onHover);
      plot.on("plotly_unhover", () => lift(null));
    }
    if (!plot) lift(chip ? +chip.value : null);
  }
  for (const name of ["mouseover", "focusin"]) document.addEventListener(name, follow);
  document.addEventListener("change", (event) => event.target.closest("#selectors") && lift(null));
  document.documentElement.addEventListener("mouseleave", () => lift(null));
})();

// Figures as files for a journal. The dashboard, the report and `fsviz run` all use this.
window.fsviz = (() => {
  const PIXELS_PER_MM = 4.6; // which prints the figures' 12 px type at 7.4 pt
  const DOTS_PER_MM = 600 / 25.4;

  // A 3D scene is drawn by WebGL, as a bitmap. Seen from the same camera, it can be vectors.
  function flattened({ data, layout }, { eye, up }) {
    const cross = (a, b) => a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
    const unit = (a) => a.map((value) => value / Math.hypot(...a));
    const right = unit(cross([up.x, up.y, up.z], [eye.x, eye.y, eye.z]));
    const above = unit(cross([eye.x, eye.y, eye.z], right));
    const seen = ({ x, y, z, marker, ...rest }) => {
      const along = (d) => x.map((_, i) => x[i] * d[0] + y[i] * d[1] + z[i] * d[2]);
      return { ...rest, type: "scatter", x: along(right), y: along(above), marker: { ...marker, size: marker?.size.map((size) => 2 * size) ?? 0 } };
    };
    const ends = layout.scene.xaxis.range;
    const axes = ["x", "y", "z"].map((name, i) => ({
      x: [0, 0], y: [0, 0], z: [0, 0], [name]: ends, mode: "lines+text", text: ["", `MDS ${i + 1}`],
      line: { color: "#aab2bc", width: 1 }, showlegend: false, cliponaxis: false,
    }));
    const { scene, ...flat } = layout;
    return { data: [...axes, ...data].map(seen), layout: { ...flat, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x" } } };
  }

  const LINE = 16, LETTER = 6.5, TRIAL_HEIGHT = 4000; // pixels
  const NARROW = 500, LEAST_TYPE = 10;

  function wrapped(text, width) {
    const bold = text.startsWith("<b>");
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${bold ? "bold " : ""}12px Helvetica, Arial` });
    const lines = [""];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`.trim();
      if (lines.at(-1) && pen.measureText(longer.replace(/<.*?>/g, "")).width > width) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
    return lines.map((line) => line.replace(/^· | ·$/, ""));
  }

  // Each pair of axes that is drawn, as rows from the top, with each row's panels from the left.
  function panelsOf({ data, layout }) {
    const pairs = new Set(["x y", ...data.map((trace) => `${trace.xaxis ?? "x"} ${trace.yaxis ?? "y"}`)]);
    for (const [name, axis] of Object.entries(layout)) if (name.startsWith("xaxis") && axis.anchor) pairs.add(`x${name.slice(5)} ${axis.anchor}`);
    return [...pairs]
      .map((pair) => pair.split(" ").map((id) => layout[`${id[0]}axis${id.slice(1)}`] ?? {}))
      .map(([x, y]) => ({ x, y, left: x.domain?.[0] ?? 0, top: y.domain?.[1] ?? 1 }))
      .filter(({ x, y }) => x.visible !== false || y.scaleanchor)
      .sort((a, b) => b.top - a.top || a.left - b.left);
  }

  const longest = (axis) => LETTER * Math.max(0, ...(axis.ticktext ?? []).map((text) => text.length));

  // Panels that stood side by side go one below another. Gives the height that they need.
  function stack(panels) {
    const HEIGHT = 190;
    const below = ({ x }) => (x.showticklabels === false ? 16 : 76 + (x.tickangle ? longest(x) : 0));
    const heights = panels.map(({ y }) => Math.max(HEIGHT, 20 * (y.ticktext?.length ?? 0)));
    const total = panels.reduce((sum, panel, i) => sum + heights[i] + (i ? below(panels[i - 1]) : 0), 0);
    let top = total;
    panels.forEach((panel, i) => {
      panel.x.domain = [0, 1];
      panel.y.domain = [Math.max(0, top - heights[i]) / total, top / total];
      top -= heights[i] + below(panel);
    });
    return total;
  }

  // Names along an axis stand upright where they would touch, and numbers in cells shrink to fit.
  function fitNames(figure, { x }, width) {
    if (!x.tickvals) x.nticks = Math.max(6, Math.round(width / 60));
    if (!x.ticktext) return;
    const each = width / x.ticktext.length;
    x.tickangle = longest(x) + 6 > each ? -90 : 0;
    for (const cells of figure.data.filter((trace) => trace.mode === "text")) {
      if (each < 24) cells.text = cells.text.map((text) => text.replace("0.", ".").replace("1.00", "1"));
      const letters = Math.max(...cells.text.flatMap((text) => text.split("<br>")).map((line) => line.length));
      cells.textfont.size = Math.min(12, (0.92 * each) / (0.53 * letters));
      if (cells.meta === "cells" && cells.textfont.size < LEAST_TYPE) cells.text = cells.text.map(() => ""); // the colours remain
    }
  }

  // Where the features' names would not fit across, they run down the page.
  function turn({ data, layout }) {
    for (const trace of data.filter(({ meta }) => meta === "best first")) [trace.x, trace.y] = [trace.y, trace.x];
    [layout.xaxis, layout.yaxis] = [layout.yaxis, layout.xaxis];
    for (const axis of [layout.xaxis, layout.yaxis]) axis.range.reverse();
    layout.yaxis.tickangle = 0;
  }

  // The longer side of a table of cells runs down a narrow page.
  function turnCells({ data: [cells], layout }) {
    [cells.x, cells.y] = [cells.y, cells.x];
    for (const cell of layout.shapes) [cell.x0, cell.x1, cell.y0, cell.y1] = [cell.y0, cell.y1, cell.x0, cell.x1];
    [layout.xaxis, layout.yaxis] = [layout.yaxis, layout.xaxis];
    for (const axis of [layout.xaxis, layout.yaxis]) axis.range.reverse();
  }

  async function measured(figure) {
    const trial = document.body.appendChild(Object.assign(document.createElement("div"), { style: "position:fixed;left:-9999px" }));
    await Plotly.newPlot(trial, structuredClone(figure.data), structuredClone(figure.layout));
    const boxes = [...trial.querySelectorAll(".nsewdrag")].map((area) => area.getBoundingClientRect());
    const extent = (from, to) => Math.max(...boxes.map((box) => box[to])) - Math.min(...boxes.map((box) => box[from]));
    const found = { left: Math.min(...boxes.map((box) => box.left)) - trial.getBoundingClientRect().left, width: extent("left", "right"), height: extent("top", "bottom") };
    Plotly.purge(trial);
    trial.remove();
    return found;
  }

  // Laid out afresh for the width. A trial drawing tells how much room labels and legend take.
  async function forPrint(plot, millimetres) {
    let figure = JSON.parse(JSON.stringify({ data: plot.data, layout: plot.layout }));
    if (figure.layout.scene) figure = flattened(figure, { up: { x: 0, y: 0, z: 1 }, ...figure.layout.scene.camera });
    const { layout } = figure;
    const width = Math.round(millimetres * PIXELS_PER_MM);
    const named = (name) => (layout.annotations ?? []).filter((note) => note.name === name);
    const head = [layout.title?.text, ...named("caption").map((note) => note.text)].filter(Boolean).map((text) => wrapped(text, width - 16));
    const lines = head.map((part, i) => (layout.title?.text && !i ? `<span style="color:${layout.title.font.color}">${part.join("<br>")}</span>` : part.join("<br>")));
    const headroom = LINE * head.flat().length + 10 + 2 * LINE * !!named("panel").length;
    const barred = figure.data.some((trace) => trace.marker?.colorbar);
    Object.assign(layout, {
      width, height: TRIAL_HEIGHT, autosize: false, selections: [], title: {}, showlegend: true,
      margin: { l: 62, r: barred ? 72 : 18, t: headroom, b: 48 },
      legend: { ...layout.legend, orientation: "h", xref: "container", x: 0.02, xanchor: "left", yref: "container", y: 0, yanchor: "bottom" },
      annotations: (layout.annotations ?? []).filter((note) => note.name !== "caption"),
    });
    if (figure.data.some(({ meta }) => meta === "best first") && 15 * layout.xaxis.ticktext.length > width - 190) turn(figure);
    if (width < NARROW && figure.data[0].meta === "cells" && layout.yaxis.ticktext.length < layout.xaxis.ticktext.length) turnCells(figure);
    const panels = panelsOf(figure);
    const stacked = width < NARROW && panels.some(({ left }) => left > 0);
    const first = await measured(figure);
    const across = ({ x }) => first.width * (stacked || !x.domain ? 1 : x.domain[1] - x.domain[0]);
    panels.forEach((panel) => fitNames(figure, panel, across(panel)));
    for (const note of named("panel")) Object.assign(note, { text: wrapped(note.text, across(panels[0])).join("<br>"), align: "left" });
    const rows = Math.max(...panels.map(({ y }) => (20 * (y.ticktext?.length ?? 0)) / (y.domain ? y.domain[1] - y.domain[0] : 1)));
    const usual = named("panel").length ? 270 * new Set(panels.map(({ top }) => top)).size : Math.max(300, (layout.meta ?? 0) - 140);
    const wanted = stacked ? stack(panels) : Math.max(usual, rows);
    const room = await measured(figure);
    layout.height = Math.ceil(TRIAL_HEIGHT - room.height + wanted);
    layout.annotations.push({
      text: lines.join("<br>"), visible: !!lines.length, showarrow: false, align: "left", xref: "paper", x: 0, xanchor: "left",
      xshift: 6 - room.left, yref: "paper", y: 1, yanchor: "top", yshift: headroom - 2,
    });
    return { figure, width, height: layout.height, millimetres };
  }

  // Without a pHYs chunk, a word processor prints a PNG at 96 dpi.
  function withResolution(png) {
    const chunk = new DataView(new ArrayBuffer(21));
    [9, 0x70485973, DOTS_PER_MM * 1000, DOTS_PER_MM * 1000].forEach((value, i) => chunk.setUint32(4 * i, value));
    chunk.setUint8(16, 1);
    let crc = ~0;
    for (const byte of new Uint8Array(chunk.buffer, 4, 13)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    chunk.setUint32(17, ~crc);
    return png.slice(0, 33) + String.fromCharCode(...new Uint8Array(chunk.buffer)) + png.slice(33);
  }

  // The file's bytes, in base64.
  async function file({ figure, width, height, millimetres }, format) {
    const scale = format === "png" ? DOTS_PER_MM / PIXELS_PER_MM : 1;
    const image = await Plotly.toImage(figure, { format, width, height, scale, imageDataOnly: true });
    if (format === "png") return btoa(withResolution(atob(image)));
    const size = `width="${millimetres}mm" height="${(height / PIXELS_PER_MM).toFixed(1)}mm"`;
    const sized = image.replace(`width="${width}" height="${height}"`, size);
    return btoa(Array.from(new TextEncoder().encode(sized), (byte) => String.fromCharCode(byte)).join(""));
  }

  document.addEventListener("click", async ({ target }) => {
    const { figure, format, width } = target.dataset;
    if (!figure || !document.querySelector(`#${figure} .js-plotly-plot`).data.length) return;
    const millimetres = +(width ?? document.querySelector("#figure-width :checked").value);
    const plot = document.querySelector(`#${figure} .js-plotly-plot`);
    const content = await file(await forPrint(plot, millimetres), format);
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    const holds = plot.layout.annotations.find((note) => note.name === "holds")?.text ?? figure;
    const name = `${document.querySelector("h1").textContent.slice(0, 80)} ${holds}, ${millimetres} mm`.replace(/[^\p{L}\p{N} ,=()-]+/gu, "_");
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: `${name}.${format}` }).click();
  });

  async function drawReport(figures, config) {
    const files = {};
    for (const [name, { data, layout }] of Object.entries(figures)) {
      if (location.hash === "#files") {
        const printed = await forPrint({ data, layout }, 180);
        for (const format of ["svg", "png"]) files[`${name}.${format}`] = await file(printed, format);
      } else {
        const size = { width: 700, height: Math.max(layout.meta ?? 0, 400) }; // fits A4 and Letter
        const place = document.getElementById(name);
        const draw = () => Plotly.newPlot(place.firstChild, data, { ...layout, ...size }, config);
        // Text cannot be measured while it is folded away.
        if (place.closest("details")) place.closest("details").addEventListener("toggle", draw, { once: true });
        else await draw();
      }
    }
    if (location.hash === "#files") document.documentElement.innerHTML = `<output>${JSON.stringify(files)}</output>`;
  }

  return { drawReport };
})();

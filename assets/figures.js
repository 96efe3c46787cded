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
      return { ...rest, type: "scatter", x: along(right), y: along(above), marker: { ...marker, size: marker?.size * 2 || 0 } };
    };
    const ends = layout.scene.xaxis.range;
    const axes = ["x", "y", "z"].map((name, i) => ({
      x: [0, 0], y: [0, 0], z: [0, 0], [name]: ends, mode: "lines+text", text: ["", `MDS ${i + 1}`],
      line: { color: "#aab2bc", width: 1 }, showlegend: false, cliponaxis: false,
    }));
    const { scene, ...flat } = layout;
    return { data: [...axes, ...data].map(seen), layout: { ...flat, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x" } } };
  }

  function forPrint(plot, millimetres) {
    let figure = JSON.parse(JSON.stringify({ data: plot.data, layout: plot.layout }));
    if (figure.layout.scene) figure = flattened(figure, plot._fullLayout?.scene?.camera ?? { up: { x: 0, y: 0, z: 1 }, ...figure.layout.scene.camera });
    const width = Math.round(millimetres * PIXELS_PER_MM);
    const height = Math.max(figure.layout.meta ?? 0, millimetres < 100 ? 400 : 460);
    if (figure.layout.legend2 && millimetres < 100) figure.data.forEach((trace) => delete trace.legend);
    const caption = figure.layout.annotations?.find(({ text }) => text.includes(" · stress "));
    if (caption && millimetres < 100) {
      Object.assign(caption, { text: caption.text.replaceAll(" · ", "<br>"), align: "left" });
      figure.layout.margin.t = 12 + 16 * caption.text.split("<br>").length;
    }
    Object.assign(figure.layout, { width, height, autosize: false, selections: [] });
    return { figure, width, height };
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
  async function file(plot, format, millimetres) {
    const { figure, width, height } = forPrint(plot, millimetres);
    const scale = format === "png" ? DOTS_PER_MM / PIXELS_PER_MM : 1;
    const image = await Plotly.toImage(figure, { format, width, height, scale, imageDataOnly: true });
    if (format === "png") return btoa(withResolution(atob(image)));
    const size = `width="${millimetres}mm" height="${(height / PIXELS_PER_MM).toFixed(1)}mm"`;
    const sized = image.replace(`width="${width}" height="${height}"`, size);
    return btoa(Array.from(new TextEncoder().encode(sized), (byte) => String.fromCharCode(byte)).join(""));
  }

  document.addEventListener("click", async ({ target }) => {
    const { figure, format } = target.dataset;
    if (!figure) return;
    const millimetres = +(document.querySelector("#figure-width :checked")?.value ?? 180);
    const content = await file(document.querySelector(`#${figure} .js-plotly-plot`), format, millimetres);
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    const name = figure === "detail" ? document.querySelector("#tab :checked").value : figure;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: `${name}.${format}` }).click();
  });

  async function drawReport(figures, config) {
    const files = {};
    for (const [name, { data, layout }] of Object.entries(figures)) {
      if (location.hash === "#files") {
        for (const format of ["svg", "png"]) files[`${name}.${format}`] = await file({ data, layout }, format, 180);
      } else {
        const size = { width: 700, height: layout.meta ?? 440 }; // fits A4 and Letter
        await Plotly.newPlot(document.getElementById(name).firstChild, data, { ...layout, ...size }, config);
      }
    }
    if (location.hash === "#files") document.documentElement.innerHTML = `<output>${JSON.stringify(files)}</output>`;
  }

  return { drawReport };
})();

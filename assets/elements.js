// fsviz's own Dash components, declared in fsviz/web/elements.py. Each is a plain form element,
// which screen readers, keyboards and phones know; Dash's own take no accessible name.
window.fsviz_elements = (() => {
  const MOST_LISTED = 200;
  const h = (...parts) => React.createElement(...parts);
  const domId = (id) => (typeof id === "object" ? JSON.stringify(id, Object.keys(id).sort()) : id);

  function boxes(options, chosen, type, name, choose) {
    return options.flatMap(({ value, label, note, glyph, colour, disabled, group }, i) => [
      group && group !== options[i - 1]?.group && h("strong", { key: `group ${group}`, className: "family" }, group),
      h("label", { key: value },
        h("input", { type, name, value, disabled, checked: chosen.includes(value), onChange: () => choose(value) }),
        glyph && h("span", { className: "glyph", style: { color: colour }, "aria-hidden": true }, glyph),
        h("span", null, note ? h("strong", null, label) : label, note && h("small", null, note))),
    ]);
  }

  const toggled = (values, value) => (values.includes(value) ? values.filter((each) => each !== value) : [...values, value]);

  function Choices({ id, options, value, label, className, setProps }) {
    const several = Array.isArray(value);
    const choose = (picked) => setProps({ value: several ? toggled(value, picked) : picked });
    return h("div", { id: domId(id), className, role: several ? "group" : "radiogroup", "aria-label": label },
      boxes(options, [value].flat(), several ? "checkbox" : "radio", domId(id), choose));
  }

  // Options go by their place, since an element's value is always text.
  function Select({ id, options, value, label, placeholder, clearable, setProps }) {
    const place = options.findIndex((option) => option.value === value);
    const onChange = ({ target }) => setProps({ value: options[target.value]?.value ?? null });
    return h("select", { id: domId(id), value: place, onChange, "aria-label": label },
      (clearable || place < 0) && h("option", { value: -1, disabled: !clearable }, placeholder),
      options.map((option, i) => h("option", { key: i, value: i, disabled: option.disabled }, option.label)));
  }

  function Several({ id, options, value, label, placeholder, summary, searchable, setProps }) {
    const [open, setOpen] = React.useState(false);
    const [sought, setSought] = React.useState("");
    const names = options.filter((option) => value.includes(option.value)).map((option) => option.label).join(", ");
    const found = open ? options.filter((option) => option.label.toLowerCase().includes(sought.toLowerCase())) : [];
    return h("details", { id: domId(id), className: "menu several", onToggle: ({ target }) => setOpen(target.open) },
      h("summary", { className: "button", "aria-label": `${label}: ${names || placeholder}` }, h("span", null, summary ?? (names || placeholder))),
      h("div", { className: "card", role: "group", "aria-label": label },
        searchable && h("input", { type: "search", placeholder: "Search", "aria-label": "Search", value: sought, onChange: ({ target }) => setSought(target.value) }),
        boxes(found.slice(0, MOST_LISTED), value, "checkbox", undefined, (picked) => setProps({ value: toggled(value, picked) })),
        found.length > MOST_LISTED && h("small", null, `${found.length - MOST_LISTED} more: search for them.`)));
  }

  // It stops at `stops`, and shows the one nearest to `value`.
  function Slider({ id, stops, value, label, setProps }) {
    const place = stops.reduce((best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best), 0);
    const onChange = ({ target }) => setProps({ value: stops[target.value] });
    const marks = stops.map((stop, i) => /^10*$/.test(stop) && h("span", { key: i, style: { left: `${(100 * i) / (stops.length - 1 || 1)}%` } }, stop));
    return h("div", { className: "slider" },
      h("input", { id, type: "range", role: "slider", max: stops.length - 1, value: place, onChange, "aria-label": label, "aria-valuetext": value }),
      h("div", { "aria-hidden": true }, marks));
  }

  // `data` is HTML that the server has escaped.
  function Html({ id, data, className }) {
    const place = React.useRef();
    React.useEffect(() => void (location.hash && place.current.querySelector(`#${CSS.escape(location.hash.slice(1))}`)?.scrollIntoView()), []);
    return h("div", { id: domId(id), className, ref: place, dangerouslySetInnerHTML: { __html: data ?? "" } });
  }

  return { Choices, Select, Several, Slider, Html };
})();

// fsviz's own Dash components, declared in fsviz/web/elements.py. Each is a plain form element,
// which screen readers, keyboards and phones know; Dash's own take no accessible name.
window.fsviz_elements = (() => {
  const MOST_LISTED = 200;
  const h = (...parts) => React.createElement(...parts);
  const domId = (id) => (typeof id === "object" ? JSON.stringify(id, Object.keys(id).sort()) : id);

  function boxes(options, chosen, type, name, choose) {
    return options.flatMap(({ value, label, note, glyph, colour, figure, title, disabled, group }, i) => [
      group && group !== options[i - 1]?.group && h("strong", { key: `group ${group}`, className: "family" }, group),
      h("label", { key: value, title },
        h("input", { type, name, value, disabled, checked: chosen.includes(value), onChange: () => choose(value) }),
        glyph && h("span", { className: "glyph", style: { color: colour }, "aria-hidden": true }, glyph),
        h("span", null, note ? h("strong", null, label) : label, note && h("small", null, note)),
        figure && h("b", { className: "at-k" }, figure)),
    ]);
  }

  const toggled = (values, value) => (values.includes(value) ? values.filter((each) => each !== value) : [...values, value]);

  function Checklist({ id, options, value, label, className, setProps }) {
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

  function Tabs({ id, options, value, label, setProps }) {
    const open = options.find((option) => option.value === value) ?? options[0];
    const groups = [...new Set(options.map(({ group }) => group))].map((group) => ({ value: group, label: group }));
    const within = (group) => options.filter((option) => option.group === group).map((option) => ({ ...option, group: null }));
    return h("div", { id, className: "tabs" },
      h("div", { className: "groups", role: "radiogroup", "aria-label": label },
        boxes(groups, [open.group], "radio", `${id}-group`, (group) => setProps({ value: within(group)[0].value }))),
      h("div", { className: "switch", role: "radiogroup", "aria-label": open.group, hidden: within(open.group).length < 2 },
        boxes(within(open.group), [open.value], "radio", id, (picked) => setProps({ value: picked }))));
  }

  // A slider that stops at `stops`, and a box for any whole number up to the last. `data` is the number.
  function Count({ id, stops, data, label, setProps }) {
    const [typed, setTyped] = React.useState(null);
    const typing = React.useRef();
    const place = stops.reduce((best, stop, i) => (Math.abs(stop - data) < Math.abs(stops[best] - data) ? i : best), 0);
    const marks = stops.map((stop, i) => /^10*$/.test(stop) && h("span", { key: i, style: { left: `${(100 * i) / (stops.length - 1 || 1)}%` } }, stop));
    function take(text, done) {
      clearTimeout(typing.current);
      const number = Math.round(parseFloat(text.replace(/,(?=\d{3}\b)/g, "").replace(",", ".")));
      if (number >= 0) setProps({ data: Math.min(Math.max(1, number), stops.at(-1)) });
      if (number > 0 || done) setTyped(null);
    }
    function onChange({ target: { value } }) {
      setTyped(value);
      clearTimeout(typing.current);
      if (!/[.,]$/.test(value)) typing.current = setTimeout(take, 300, value);
    }
    return h(React.Fragment, null,
      h("div", { className: "slider" },
        h("input", {
          id: `${id}-slider`, type: "range", role: "slider", max: stops.length - 1, value: place, "aria-label": label, "aria-valuetext": data,
          onChange: ({ target }) => setProps({ data: stops[target.value] }),
        }),
        h("div", { "aria-hidden": true }, marks)),
      h("input", { id: `${id}-box`, className: "count", inputMode: "numeric", value: typed ?? data, "aria-label": label, onChange, onBlur: () => typed !== null && take(typed, true) }));
  }

  // `data` is HTML that the server has escaped.
  function Html({ id, data, className }) {
    const place = React.useRef();
    React.useEffect(() => void (location.hash && place.current.querySelector(`#${CSS.escape(location.hash.slice(1))}`)?.scrollIntoView()), []);
    return h("div", { id: domId(id), className, ref: place, dangerouslySetInnerHTML: { __html: data ?? "" } });
  }

  return { Checklist, Select, Several, Tabs, Count, Html };
})();

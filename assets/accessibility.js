// Dash's controls take no ARIA attributes, and some of their own hide them from screen readers.
(() => {
  const NAMES = {
    selectors: "Selectors shown", overlays: "Drawn behind the curves", tab: "Details", error: "Kind of error",
    "map-points": "Points of the map", "map-dimensions": "Dimensions of the map",
    "drawn-on": "Spectrum", "sample-spectra": "Spectra", "model-rule": "How the model is chosen", "figure-width": "Width of figures",
  };
  const each = (selector, mend) => document.querySelectorAll(selector).forEach(mend);

  function mend() {
    each(".dash-options-list[role=listbox]", (list) => {
      list.role = list.querySelector("[type=radio]") ? "radiogroup" : "group";
      list.ariaLabel = NAMES[list.id] ?? "Choices";
    });
    // Each holds a real checkbox or radio button, which says more than this role does.
    each(".dash-options-list-option[aria-selected]", (option) => (option.role = option.ariaSelected = null));
    each(".dash-dropdown-focus-target", (target) => {
      const button = target.nextElementSibling;
      const name = target.closest("label")?.firstChild.textContent ?? "Choose";
      target.ariaHidden = null;
      target.ariaLabel = `${name}: ${button.textContent}`;
    });
    each(".dash-dropdown-content", (menu) => (menu.ariaLabel = "Choices"));
    each("[role=slider]", (thumb) => {
      thumb.ariaLabel = "k, features kept";
      thumb.ariaValueText = document.getElementById("k-box")?.value;
    });
  }

  let due;
  new MutationObserver(() => (due ??= setTimeout(() => ((due = null), mend())))).observe(document.documentElement, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["aria-selected", "aria-valuenow"],
  });
})();

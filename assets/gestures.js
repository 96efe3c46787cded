// What clicks, keys and fingers do on every page.
(() => {
  const menus = () => document.querySelectorAll(".menu[open]");

  // A double click on a button is one click.
  document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.stopImmediatePropagation(), true);

  document.addEventListener("click", ({ target }) => {
    if (target.isConnected) for (const menu of menus()) menu.open = menu.contains(target) && !target.matches("a");
    if (target.dataset.press) document.getElementById(target.dataset.press).click();
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    for (const menu of menus()) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });

  // A swipe over a plot scrolls the page, unless one of the plot's tools was tapped just before.
  let armed;
  document.addEventListener("touchstart", (event) => {
    const plot = event.target.closest(".js-plotly-plot");
    if (plot && plot !== armed && event.touches.length === 1) event.stopPropagation();
    armed = event.target.closest(".modebar") && plot;
  }, { capture: true, passive: true });
})();

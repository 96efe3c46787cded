// Dash says nothing when an update fails. Its `callback_resolved` hook calls `afterUpdate`.
window.fsvizConnection = (() => {
  const WORDS = {
    gone: "fsviz is not answering, so this page may be out of date. Saved studies are safe, and the page catches up when fsviz is back.",
    lapsed: "Your sign-in has lapsed, so this page may be out of date. Reload it to sign in again: your choices are kept.",
    failed: "An update failed, so this page may be out of date. Reload it: your choices are kept.",
  };
  const base = () => JSON.parse(document.getElementById("_dash-config").textContent).requests_pathname_prefix;
  let state, checking;

  async function ask() {
    try {
      const answer = await fetch(`${base()}signed-in`, { redirect: "manual", cache: "no-store" });
      return answer.status === 204 ? "there" : answer.status >= 500 ? "gone" : "lapsed";
    } catch {
      return "gone";
    }
  }

  // The address and the history entry hold every choice, so a reload brings each view up to date.
  async function check(failed) {
    if (checking) return;
    checking = true;
    const found = await ask();
    checking = false;
    if (found === "there" && (state === "gone" || state === "lapsed")) return location.reload();
    state = found !== "there" ? found : failed ? "failed" : state;
    if (state) document.getElementById("lost").textContent = document.body.dataset.lost = WORDS[state];
    if (state === "gone") setTimeout(check, 1500);
  }

  // A proxy's sign-in page, sent in place of an answer, never reaches the hook.
  addEventListener("unhandledrejection", () => check());
  addEventListener("focus", () => state && check());
  return { base, afterUpdate: (callback, { error }) => (error || state === "lapsed") && check(!!error) };
})();

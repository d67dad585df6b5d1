import type { Reins } from "./context";

/** Keeps `data-theme` on the root element at the chosen theme, or at the system's. */
export function followTheme(view: Reins["view"]) {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  function apply() {
    const { theme } = view.getState();
    const shown = theme === "system" ? (systemDark.matches ? "dark" : "light") : theme;
    const { dataset } = document.documentElement;
    if (dataset.theme !== shown) dataset.theme = shown;
  }
  systemDark.addEventListener("change", apply);
  view.subscribe(apply);
  apply();
}

import type { Reins } from "./context";

/** Keeps `data-theme` on the root element at the chosen theme, or at the system's. */
export function followTheme(localSettings: Reins["localSettings"]) {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  function apply() {
    const { theme } = localSettings.getState();
    const shown = theme === "system" ? (systemDark.matches ? "dark" : "light") : theme;
    const { dataset } = document.documentElement;
    if (dataset.theme !== shown) dataset.theme = shown;
    // A phone paints its own bars in this.
    const surface = getComputedStyle(document.documentElement).getPropertyValue("--surface");
    for (const meta of document.querySelectorAll("meta[name=theme-color]"))
      meta.setAttribute("content", surface);
  }
  systemDark.addEventListener("change", apply);
  localSettings.subscribe(apply);
  apply();
}

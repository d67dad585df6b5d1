/** Keeps the keyboard's place. A browser drops the focus when the control that has it is removed or disabled. */

const around = (element: Element | null): HTMLElement[] =>
  element instanceof HTMLElement && element !== document.body
    ? [element, ...around(element.parentElement)]
    : [];

const holds = (element: HTMLElement) => element.offsetHeight > 0 && !element.matches(":disabled");

/** Whether the element has the focus only because the control that had it was removed. */
export const isFallback = (element: Element | null) => !!element?.hasAttribute("data-heir");

/**
 * When the focused control is removed, focuses its nearest remaining ancestor, from where Tab goes on. It never
 * focuses another control, which a held key would press.
 */
export function keepFocus(root: HTMLElement) {
  let byKeyboard = false;
  /** The focused element and what is around it. For a menu or dialog, the same of its opener comes after. */
  let trail: HTMLElement[] = [];
  let opener: HTMLElement[] = [];

  function rescue() {
    const { activeElement: active, body } = document;
    if (!byKeyboard || (active !== body && !active?.matches(":disabled"))) return;
    const heir = trail.find(holds);
    if (!heir) return;
    if (heir.tabIndex < 0 && !heir.hasAttribute("tabindex")) {
      heir.tabIndex = -1;
      heir.toggleAttribute("data-heir", true);
    }
    heir.focus({ preventScroll: true });
  }

  // A frame later, so that a view which has a better place for the focus comes first.
  const observer = new MutationObserver(() => requestAnimationFrame(rescue));
  addEventListener("focusin", () => {
    const own = around(document.activeElement);
    if (own.includes(root)) opener = own;
    trail = [...new Set([...own, ...opener])];
    observer.disconnect();
    for (const element of [...trail, document.body])
      observer.observe(element, { childList: true, attributeFilter: ["disabled", "hidden"] });
  });
  addEventListener("focusout", ({ target }) => {
    if (target === document.activeElement || !(target instanceof HTMLElement)) return;
    if (!isFallback(target)) return;
    for (const name of ["tabindex", "data-heir"]) target.removeAttribute(name);
  });
  addEventListener("keydown", () => (byKeyboard = true), true);
  addEventListener("pointerdown", () => (byKeyboard = false), true);
}

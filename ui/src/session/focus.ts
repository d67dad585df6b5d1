import { hasKeyboard } from "../kit/textarea";

/** Focuses a session's field, unless the person is in another pane. */
export function offerFocus(field: HTMLElement | null | undefined) {
  if (hasKeyboard() && !field?.closest(".pane[data-focused=false]")) field?.focus();
}

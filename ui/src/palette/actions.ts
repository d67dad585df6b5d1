/** The actions of the menus and buttons on screen, which the palette offers beside its own commands. */

import { useEffect } from "react";
import type { Action } from "../kit/Menu";

/** Each with the name of what it acts on. */
export const offeredActions = new Set<{ about: string; actions: Action[] }>();

/** Offers nothing without `about`. */
export function usePaletteActions(about: string | undefined, actions: (Action | false | undefined)[]) {
  useEffect(() => {
    if (about === undefined) return undefined;
    const offer = { about, actions: actions.filter((action) => !!action) };
    offeredActions.add(offer);
    return () => void offeredActions.delete(offer);
  });
}

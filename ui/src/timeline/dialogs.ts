/** These load when they are first opened. */

import { lazyView } from "../kit/lazy";

export const ForkDialog = lazyView(async () => (await import("./ForkDialog")).ForkDialog);
export const RewindDialog = lazyView(async () => (await import("./RewindDialog")).RewindDialog);
export const UndoDialog = lazyView(async () => (await import("./RewindDialog")).UndoDialog);
export const TurnsDialog = lazyView(async () => (await import("./TurnsDialog")).TurnsDialog);

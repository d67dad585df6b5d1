import { lazyValue } from "./lazy";

/** The drawer, which a wide window never loads. It is drawn shut first, so that it slides in. */
export const useSheet = lazyValue(() => import("./Sheet"));

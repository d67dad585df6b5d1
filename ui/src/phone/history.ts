/** In one column, each screen is an entry in the browser's history, and the first one is the inbox. */

import type { Reins } from "../app/context";
import { isNarrow } from "../app/media";
import type { View } from "../app/view";

type Place = Pick<View, "screen" | "cover">;
/** `depth` is how many of this page's entries lie before it. */
type HistoryState = Place & { depth: number };

const entry = (): HistoryState | undefined => (history.state?.screen ? history.state : undefined);

/** Settings pages, and kinds of new session, are one screen each. */
const nameOf = ({ screen, cover }: Place) =>
  cover === "list" ? cover : `${screen.type === "space" ? screen.id : screen.type} ${cover}`;

export function followHistory(view: Reins["view"]) {
  function restore() {
    const { screen, cover } = entry() ?? { screen: { type: "inbox" } };
    view.setState({ screen, cover, dialog: undefined });
  }

  function record({ screen, cover }: Place) {
    const [last, place] = [entry(), { screen, cover }];
    // A session that has started takes the place of its form.
    const started = last?.screen.type === "start" && !last.cover && screen.type === "space";
    if (!last || started || nameOf(last) === nameOf(place))
      history.replaceState({ ...place, depth: last?.depth ?? 0 } satisfies HistoryState, "");
    else history.pushState({ ...place, depth: last.depth + 1 } satisfies HistoryState, "");
  }

  view.subscribe((now, before) => {
    if (isNarrow() && (now.screen !== before.screen || now.cover !== before.cover)) record(now);
  });
  addEventListener("popstate", () => entry() && restore());
  if (isNarrow()) restore();
}

/** As the browser's Back does, but never out of the app. */
export function goBack(view: Reins["view"]) {
  if (entry()?.depth) history.back();
  else view.setState(({ cover }) => ({ cover: cover && cover !== "list" ? undefined : "list" }));
}

/** Each screen is an entry in the browser's history. In one column, the first is the inbox. */

import type { Reins } from "./context";
import { isTool, openTab } from "./layout";
import { isNarrow } from "./media";
import { sessionInFocus, type View } from "./view";

type Place = Pick<View, "screen" | "cover"> & { tab?: string };
/** `depth` is how many of this page's entries lie before it. */
type HistoryState = Place & { depth: number };

const entry = (): HistoryState | undefined => (history.state?.screen ? history.state : undefined);

const placeOf = (view: View): Place => ({
  screen: view.screen,
  cover: view.cover,
  tab: sessionInFocus(view),
});

/** Settings pages, and kinds of new session, are one screen each. So are a task's tabs in one column. */
function nameOf({ screen, cover, tab }: Place) {
  const name = screen.type === "space" ? screen.id : screen.type;
  if (!isNarrow()) return `${name} ${tab}`;
  return cover === "list" ? cover : `${name} ${cover}`;
}

export function followHistory({ view, app }: Reins) {
  let depth = entry()?.depth ?? 0;
  /** While a change of the view is not the person's own, or the browser has yet to go back. */
  let isMoving = false;

  const exists = (tab: string) => isTool(tab) || app.getState()?.sessions.some(({ id }) => id === tab);

  /** Whether it showed a task, project or session that has been removed. */
  function isGone({ screen, cover, tab }: Place) {
    const state = app.getState();
    if (!state || screen.type !== "space" || (cover === "list" && isNarrow())) return false;
    const task = state.tasks.find(({ id }) => id === screen.id);
    if (task) return task.state === "removed";
    return !state.projects.some(({ path }) => path === screen.id) || (tab !== undefined && !exists(tab));
  }

  function restore(place: Place) {
    const { screen, cover, tab } = isGone(place) ? { screen: { type: "inbox" } as const } : place;
    isMoving = true;
    if (screen.type === "space" && tab && exists(tab))
      view.getState().arrange(screen.id, (layout) => openTab(layout, tab));
    view.setState({ screen, cover, dialog: undefined });
    isMoving = false;
    history.replaceState({ ...placeOf(view.getState()), depth } satisfies HistoryState, "");
  }

  function record(now: View, before: View) {
    const [last, place] = [entry(), placeOf(now)];
    const wentThere = now.shown !== before.shown || now.cover !== before.cover;
    // On a phone, removing what is on screen leads back to where it was opened from.
    if (last && !wentThere && depth > 0 && isNarrow() && isGone(last)) {
      isMoving = true;
      return history.back();
    }
    // A session that has started takes the place of its form.
    const started =
      isNarrow() && last?.screen.type === "start" && !last.cover && place.screen.type === "space";
    if (!last || started || !wentThere || nameOf(last) === nameOf(place))
      history.replaceState({ ...place, depth } satisfies HistoryState, "");
    else history.pushState({ ...place, depth: ++depth } satisfies HistoryState, "");
  }

  // Going to a tab is several changes of the view, which make one entry.
  let recorded = view.getState();
  view.subscribe(() =>
    isMoving
      ? (recorded = view.getState())
      : queueMicrotask(() => {
          const [now, before] = [view.getState(), recorded];
          recorded = now;
          if (!isMoving && JSON.stringify(placeOf(now)) !== JSON.stringify(placeOf(before)))
            record(now, before);
        }),
  );
  addEventListener("popstate", () => {
    const to = entry();
    if (!to) return;
    const goesBack = to.depth < depth;
    depth = to.depth;
    if (goesBack && depth > 0 && isGone(to)) history.back();
    else restore(to);
  });
  restore(isNarrow() ? (entry() ?? { screen: { type: "inbox" } }) : placeOf(view.getState()));
}

/** As the browser's Back does, but never out of the app. */
export function goBack(view: Reins["view"]) {
  if (entry()?.depth) history.back();
  else view.setState(({ cover }) => ({ cover: cover && cover !== "list" ? undefined : "list" }));
}

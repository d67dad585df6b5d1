import { ChevronLeft } from "lucide-react";
import { useStore } from "zustand";
import { useReins, useView } from "../app/context";
import { sessionInFocus } from "../app/view";
import { goBack } from "../app/history";

/** Leaves a session. It counts the requests of the others, since the navigation bar is out of sight. */
export function Back() {
  const { view, inbox } = useReins();
  const here = useView(sessionInFocus);
  const others = useStore(inbox, ({ items = [] }) => items.filter(({ session }) => session !== here).length);
  return (
    <button
      className="icon-button back"
      aria-label={others > 0 ? `Back, ${others} waiting elsewhere` : "Back"}
      onClick={() => goBack(view)}
    >
      <ChevronLeft />
      {others > 0 && <span className="inbox-count">{others}</span>}
    </button>
  );
}

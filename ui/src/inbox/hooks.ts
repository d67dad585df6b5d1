import { useEffect } from "react";
import { useStore } from "zustand";
import { useReins } from "../app/context";
import { isInView, keyOf, shownFor, type RequestId } from "./store";

export const useInboxCount = () => useStore(useReins().inbox, ({ items }) => items?.length ?? 0);

export const useWaits = (session: string) =>
  useStore(useReins().inbox, ({ items = [] }) => items.some((item) => item.session === session));

/** Says that the calling view shows a session's requests, or with `null` those of every session. */
export function useInView(session: string | null) {
  const { inbox } = useReins();
  useEffect(() => {
    inbox.setState(({ inView }) => ({ inView: [...inView, session] }));
    return () => inbox.setState(({ inView }) => ({ inView: inView.toSpliced(inView.indexOf(session), 1) }));
  }, [inbox, session]);
}

/** Gives a function that brings a request on screen and focuses its card, which answers nothing. */
export function useGoToRequest() {
  const { inbox, show } = useReins();
  return (request: RequestId) => {
    const state = inbox.getState();
    if (!isInView(state, request.session)) show({ type: "session", id: request.session });
    inbox.setState({ wanted: keyOf(shownFor(state, request)) });
  };
}

/** Gives a function that goes to a request in view first, and from a focused one on to the next. */
export function useNextRequest() {
  const { inbox, show } = useReins();
  const goTo = useGoToRequest();
  return () => {
    const state = inbox.getState();
    const stops = (state.items ?? []).filter((item) => shownFor(state, item) === item);
    const focused = document.activeElement?.closest<HTMLElement>("[data-request]")?.dataset.request;
    const at = stops.findIndex((item) => keyOf(item) === focused);
    const near = at < 0 ? stops.find(({ session }) => isInView(state, session)) : stops[at + 1];
    const next = near ?? stops[0];
    if (next) goTo(next);
    else show({ type: "inbox" });
  };
}

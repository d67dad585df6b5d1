import { useEffect } from "react";
import { useStore } from "zustand";
import { useReins, type Reins } from "../app/context";
import { useHosts, useHostsStore } from "../hosts/context";
import { isInView, keyOf, shownFor, type RequestId } from "./store";

/** On all hosts together. */
export const useInboxCount = () => useHosts(({ waiting }) => waiting.length);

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

/** Brings a request on screen and focuses its card, which answers nothing. */
function goTo({ inbox, show }: Reins, request: RequestId) {
  const state = inbox.getState();
  if (!isInView(state, request.session)) show({ type: "session", id: request.session });
  inbox.setState({ wanted: keyOf(shownFor(state, request)) });
}

export function useGoToRequest() {
  const reins = useReins();
  return (request: RequestId) => goTo(reins, request);
}

/** Gives a function that goes to a request in view first, and from a focused one on to the next, on any host. */
export function useNextRequest() {
  const { show } = useReins();
  const hosts = useHostsStore();
  return () => {
    const { waiting } = hosts.getState();
    const stops = waiting.filter(({ reins, item }) => shownFor(reins.inbox.getState(), item) === item);
    const focused = document.activeElement?.closest<HTMLElement>("[data-request]")?.dataset.request;
    const at = stops.findIndex(({ item }) => keyOf(item) === focused);
    const inView = stops.find(({ reins, item }) => isInView(reins.inbox.getState(), item.session));
    const next = (at < 0 ? inView : stops[at + 1]) ?? stops[0];
    if (next) goTo(next.reins, next.item);
    else show({ type: "inbox" });
  };
}

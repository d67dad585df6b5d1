import { useLayoutEffect, type RefObject } from "react";
import { useChat } from "./store";

const AT_END_PX = 8;

/** Keeps a scroller at its end while the chat is following. Scrolling up lets go, and reaching the end takes hold. */
export function useFollow(ref: RefObject<HTMLElement | null>) {
  const { store } = useChat();
  useLayoutEffect(() => {
    const scroller = ref.current;
    const content = scroller?.firstElementChild;
    if (!scroller || !content) return undefined;
    const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= AT_END_PX;
    const follow = (following: boolean) =>
      following !== store.getState().following && store.setState({ following });

    let last = { top: 0, height: 0 };
    const remember = () => (last = { top: scroller.scrollTop, height: scroller.scrollHeight });
    function settle() {
      if (store.getState().following) scroller?.scrollTo({ top: scroller.scrollHeight });
      else if (atEnd()) follow(true);
      remember();
    }

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    scroller.addEventListener(
      "scroll",
      () => {
        if (atEnd()) follow(true);
        // Rows that turn out shorter than their estimate also move the view up, but they change its height.
        else if (scroller.scrollTop < last.top && scroller.scrollHeight >= last.height) follow(false);
        remember();
      },
      options,
    );

    const observer = new ResizeObserver(settle);
    observer.observe(scroller);
    observer.observe(content);
    const unsubscribe = store.subscribe((now, before) => now.following && !before.following && settle());
    settle();
    return () => {
      listening.abort();
      observer.disconnect();
      unsubscribe();
    };
  }, [ref, store]);
}

import { useLayoutEffect, type RefObject } from "react";
import { useChat } from "./store";

const AT_END_PX = 8;
/** A scroll within this time of an input or a resize is taken to be caused by it. */
const CAUSE_MS = 300;
const INPUTS = ["wheel", "touchmove", "keydown", "pointerdown"];

/**
 * Keeps a scroller at its end while the chat is following. Scrolling up stops following, and reaching the end
 * resumes it. Rows that turn out shorter than their estimate also move the view up, which must not stop it.
 */
export function useFollow(ref: RefObject<HTMLElement | null>) {
  const { store } = useChat();
  useLayoutEffect(() => {
    const scroller = ref.current;
    const content = scroller?.firstElementChild;
    if (!scroller || !content) return undefined;
    const left = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
    const follow = () => store.getState().following || store.setState({ following: true });
    const stopFollowing = () => store.getState().following && store.setState({ following: false });

    const last = { top: 0, height: 0, input: -Infinity, resize: -Infinity };
    const recent = (time: number) => performance.now() - time < CAUSE_MS;

    const pin = () => {
      if (store.getState().following) scroller.scrollTo({ top: scroller.scrollHeight });
      last.top = scroller.scrollTop;
      last.height = scroller.scrollHeight;
    };

    const onResize = () => {
      last.resize = performance.now();
      if (left() < 1) follow();
      pin();
    };

    const onScroll = () => {
      // A scrollbar that is being dragged sends no input, but keeps its element active.
      const byHand = recent(last.input) || scroller.matches(":active");
      const byLayout = !byHand && (recent(last.resize) || scroller.scrollHeight !== last.height);
      if (scroller.scrollTop < last.top && left() >= 1) {
        if (!byLayout) stopFollowing();
      } else if (left() <= AT_END_PX) follow();
      pin();
    };

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    scroller.addEventListener("scroll", onScroll, options);
    for (const type of INPUTS)
      scroller.addEventListener(type, () => (last.input = performance.now()), options);

    const observer = new ResizeObserver(onResize);
    observer.observe(scroller);
    observer.observe(content);
    const unsubscribe = store.subscribe((now, before) => {
      if (!now.following || before.following) return;
      last.input = -Infinity;
      last.resize = performance.now();
      pin();
    });
    pin();
    return () => {
      listening.abort();
      observer.disconnect();
      unsubscribe();
    };
  }, [ref, store]);
}

import { useCallback, useSyncExternalStore } from "react";

export function useMedia(query: string) {
  const subscribe = useCallback(
    (changed: () => void) => {
      const media = matchMedia(query);
      media.addEventListener("change", changed);
      return () => media.removeEventListener("change", changed);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

const NARROW = "(max-width: 720px)";

/** Whether the window has one column. The style sheets turn at the same width. */
export const useNarrow = () => useMedia(NARROW);
export const isNarrow = () => matchMedia(NARROW).matches;

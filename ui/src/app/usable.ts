import { useEffect } from "react";

/** Marks the moment when the first real screen has been drawn, for the benchmark of start-up. */
export function useMarkUsable(drawn = true) {
  useEffect(() => {
    if (drawn && performance.getEntriesByName("usable").length === 0) performance.mark("usable");
  }, [drawn]);
}

import { useEffect, useState } from "react";
import { useCall } from "../host/useCall";
import { useChat } from "./store";

const AGAIN_MS = 1000;

/** Not every agent streams it, so it is asked for again while it is in view. That updates its call's row too. */
export function useBackgroundOutput(position: number) {
  const { session } = useChat();
  const [round, setRound] = useState(0);
  const answer = useCall("read_background", { session, position }, round);
  useEffect(() => {
    if (!answer.fresh) return undefined;
    let frame = 0;
    // A hidden page gets no frames.
    const timer = setTimeout(() => (frame = requestAnimationFrame(() => setRound(round + 1))), AGAIN_MS);
    return () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }, [answer.fresh, round]);
  return answer;
}

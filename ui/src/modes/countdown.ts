import { useEffect, useState } from "react";

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** What is left, in whole minutes rounded up and then in seconds, and how long that wording stays true. */
export function timeLeft(ms: number): { text: string; holds?: number } {
  if (ms <= 0) return { text: "0s" };
  const unit = ms > MINUTE ? MINUTE : SECOND;
  const count = Math.ceil(ms / unit);
  const hours = `${Math.floor(count / 60)}h${count % 60 ? ` ${count % 60}m` : ""}`;
  const text = unit === SECOND ? `${count}s` : count < 60 ? `${count}m` : hours;
  return { text, holds: ms - (count - 1) * unit };
}

/** Wakes only when the text changes, and when the page comes back, since timers stand still during sleep. */
export function useTimeLeft(until: number) {
  const [now, setNow] = useState(Date.now);
  const { text, holds } = timeLeft(until - now);
  useEffect(() => {
    if (holds === undefined) return undefined;
    const tick = () => setNow(Date.now());
    const timer = setTimeout(tick, now + holds - Date.now());
    addEventListener("focus", tick);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", tick);
    };
  }, [now, holds]);
  return text;
}

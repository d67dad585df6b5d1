import { useEffect, useState } from "react";

const MINUTE = 60_000;
const UNITS = [
  [24 * 60 * MINUTE, "d"],
  [60 * MINUTE, "h"],
] as const;

/** How long ago, in its largest unit. It wakes once that has changed, on the minute, so that all rows are drawn together. */
export function Age({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  const age = Math.max(0, now - since);
  const [unit, letter] = UNITS.find(([unit]) => age >= unit) ?? [MINUTE, "m"];
  const count = Math.floor(age / unit);
  const changes = Math.ceil((since + (count + 1) * unit) / MINUTE) * MINUTE;
  useEffect(() => {
    const tick = () => setNow(Date.now());
    const timer = setTimeout(tick, changes - Date.now());
    addEventListener("focus", tick);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", tick);
    };
  }, [changes, now]);
  return (
    <time className="age" dateTime={new Date(since).toISOString()}>
      {count === 0 ? "now" : `${count}${letter}`}
    </time>
  );
}

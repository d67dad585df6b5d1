import { useEffect, useState } from "react";
import { duration } from "../timeline/describe";

/** How long the turn has run. It is kept from screen readers, which would read out each second. */
export function RunningTime({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="running-time" aria-hidden>
      {duration(now - since)}
    </span>
  );
}

import { useEffect, useState } from "react";
import { useApp, useReins } from "../app/context";

/** Lets a burst of changes pass, and a program that has just started reach its size. */
const SETTLE_MS = 800;

/**
 * The bytes that each running session uses. Nothing polls: it is measured when a session's status changes,
 * when the window gets the focus, and on `refresh`.
 */
export function useMemory() {
  const { host } = useReins();
  const [memory, setMemory] = useState<Record<string, number | undefined>>({});
  const [looks, setLooks] = useState(0);
  const running = useApp(({ sessions }) =>
    sessions.reduce((all, { id, running, status }) => (running ? all + id + status : all), ""),
  );

  useEffect(() => {
    if (!running) return undefined;
    const measure = () => document.hidden || host.call("read_memory", {}).then(setMemory, () => undefined);
    const timer = setTimeout(measure, SETTLE_MS);
    addEventListener("focus", measure);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", measure);
    };
  }, [host, running, looks]);

  return { memory, refresh: () => setLooks(looks + 1) };
}

export function formatMemory(bytes: number) {
  const megabytes = Math.ceil(bytes / 1e6);
  return megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}

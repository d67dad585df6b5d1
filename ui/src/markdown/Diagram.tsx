/** A Mermaid block as a picture. As an `img`, its SVG can run nothing, load nothing and link nowhere. */

import { useEffect, useState, type ReactNode } from "react";
import { useLocalSettings } from "../app/context";
import { useMedia } from "../app/media";

const LONGEST = 20_000;
const PATIENCE_MS = 10_000;
const MOST_KEPT = 50;

/** By theme and code, since a row is drawn again each time that it scrolls into view. */
const drawn = new Map<string, Promise<string | undefined>>();
/** One at a time: each worker holds the whole layout engine. */
let last = Promise.resolve<string | undefined>(undefined);

function inWorker(code: string, bg: string, fg: string) {
  const worker = new Worker(new URL("./diagram.worker.ts", import.meta.url));
  return new Promise<string | undefined>((resolve) => {
    setTimeout(resolve, PATIENCE_MS, undefined);
    worker.onerror = () => resolve(undefined);
    worker.onmessage = ({ data }: MessageEvent<string | undefined>) => resolve(data);
    worker.postMessage({ code, bg, fg });
  }).finally(() => worker.terminate());
}

function draw(code: string) {
  const style = getComputedStyle(document.documentElement);
  const [bg, fg] = [style.getPropertyValue("--surface-sunken"), style.getPropertyValue("--text")];
  const key = bg + code;
  const svg = drawn.get(key) ?? (last = last.then(() => inWorker(code, bg, fg)));
  if (drawn.size >= MOST_KEPT) drawn.clear();
  drawn.set(key, svg);
  return svg;
}

/** `children` is the code, which shows until there is a picture, and where there is none. */
export function Diagram({ code, children }: { code: string; children: ReactNode }) {
  const theme = useLocalSettings(({ theme }) => theme);
  const systemDark = useMedia("(prefers-color-scheme: dark)");
  const [svg, setSvg] = useState<string>();
  useEffect(() => {
    let isCurrent = code.length <= LONGEST;
    if (isCurrent) void draw(code).then((svg) => isCurrent && setSvg(svg));
    return () => void (isCurrent = false);
  }, [code, theme, systemDark]);
  if (!svg) return children;
  const source = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  return (
    <div className="diagram" tabIndex={0}>
      <img src={source} alt={code} onError={() => setSvg(undefined)} />
    </div>
  );
}

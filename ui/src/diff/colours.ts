/** The colours of whole files. They are worked out on another thread, which ends when it is idle or stuck. */

import { createStore } from "zustand";
import { languageOf } from "./lines";

/** So many characters, and their class. */
export type Run = [length: number, className: string];

const LONGEST_COLOURED = 1 << 20;
const IDLE_MS = 20_000;
/** Grammars are regular expressions, which some texts keep busy for ever. */
const PATIENCE_MS = 10_000;

interface Job {
  code: string;
  language: string;
  done(lines: string[]): void;
}

const waiting: Job[] = [];
let worker: Worker | undefined;
let busy = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function stop() {
  worker?.terminate();
  worker = undefined;
}

/** The newest job comes first, since it is the one in view. */
function next() {
  clearTimeout(timer);
  const job = waiting.pop();
  busy = job !== undefined;
  if (!job) return void (timer = setTimeout(stop, IDLE_MS));
  // Code that cannot be coloured is still shown.
  const giveUp = () => (stop(), next());
  timer = setTimeout(giveUp, PATIENCE_MS);
  worker ??= new Worker(new URL("./colours.worker.ts", import.meta.url));
  worker.onerror = giveUp;
  worker.onmessage = ({ data }: MessageEvent<string[]>) => (job.done(data), next());
  worker.postMessage({ code: job.code, language: job.language });
}

export type Colours = ReturnType<typeof coloursOf>;

/** A store of each line's runs, as JSON. The work begins with its first subscriber. */
export function coloursOf(path: string, text: () => string) {
  const store = createStore<string[]>(() => []);
  let asked = false;
  function subscribe(listener: (lines: string[], before: string[]) => void) {
    const code = asked ? "" : text();
    asked = true;
    if (code && code.length <= LONGEST_COLOURED) {
      waiting.push({ code, language: languageOf(path) ?? "", done: (lines) => store.setState(lines, true) });
      if (!busy) next();
    }
    return store.subscribe(listener);
  }
  return { ...store, subscribe };
}

/** The files of one scope, read as they come near the screen. Only the most recently seen are kept. */

import { createStore } from "zustand";
import type { Span } from "../diff/CodeLine";
import { coloursOf, type Colours } from "../diff/colours";
import { readDiff, type DiffLine } from "../diff/lines";
import type { Change, Comparison, ReviewScope } from "../generated/host";
import type { Connection } from "../host/connection";
import { toHostError } from "../host/errors";

const MOST_KEPT = 120;

export type Line = DiffLine & { index: number };

export interface FileLines {
  type: "lines";
  version: string;
  lines: Line[];
  /** By the line's index. */
  words: Map<number, Span[]>;
  before: Colours;
  after: Colours;
}

export type Compared = FileLines | Exclude<Comparison, { type: "lines" }>;
export type Loaded = ReadonlyMap<string, { stamp: string; compared: Compared }>;

/** A diff that has not changed stays the same object, and so keeps its colours and its selected lines. */
export function parse(path: string, comparison: Comparison, last?: Compared): Compared {
  if (comparison.type !== "lines") return comparison;
  if (last?.type === "lines" && last.version === comparison.version) return last;
  const lines = readDiff(comparison.hunks).map((line, index) => Object.assign(line, { index }));
  const words = new Map<number, Span[]>();
  for (const [index, ...span] of comparison.words) words.set(index, [...(words.get(index) ?? []), span]);
  const side = (own: Line["kind"]) =>
    coloursOf(path, () =>
      lines.flatMap(({ kind, text }) => (kind === own || kind === "same" ? text : [])).join("\n"),
    );
  const { version } = comparison;
  return { type: "lines", version, lines, words, before: side("removed"), after: side("added") };
}

export const stampOf = ({ stamp, kind, from }: Change) => `${stamp} ${kind} ${from ?? ""}`;

export function createComparisons(host: Connection, folder: string, scope: ReviewScope) {
  const store = createStore<Loaded>(() => new Map());
  let reading = false;
  const isMissing = (file: Change) => store.getState().get(file.path)?.stamp !== stampOf(file);

  /** Does nothing during a read, whose end has the view ask again. Until then a file stays as it was last read. */
  async function want(inView: Change[], ahead: Change[]) {
    const soon = ahead.slice(0, ahead.length / 2 + 1).some(isMissing) ? ahead : [];
    const files = (inView.some(isMissing) ? inView : soon).filter(isMissing);
    if (reading || files.length === 0) return;
    reading = true;
    const asked = { folder, scope, files: files.map(({ path, from }) => ({ path, from })) };
    const answers = await host.call("compare_files", asked).catch((thrown): Comparison[] => {
      const error = toHostError(thrown);
      return error.code === "disconnected" ? [] : files.map(() => ({ type: "failed", error }));
    });
    reading = false;
    if (answers.length === 0) return;
    const loaded = new Map(store.getState());
    for (const { path } of [...ahead, ...inView]) {
      const seen = loaded.get(path);
      if (seen && loaded.delete(path)) loaded.set(path, seen);
    }
    files.forEach((file, index) => {
      const answer = answers[index];
      const compared = answer && parse(file.path, answer, loaded.get(file.path)?.compared);
      if (compared) loaded.set(file.path, { stamp: stampOf(file), compared });
    });
    store.setState(new Map([...loaded].slice(-MOST_KEPT)), true);
  }
  return { store, want };
}

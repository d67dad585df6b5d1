/** Asking the host which files some texts name. The questions of one drawing go as one call. */

import { createContext } from "react";
import type { PathLink } from "../generated/host";
import type { Connection } from "../host/connection";

/** Where the paths in a view's texts start from, and whose tab opens them. */
export interface PathBase {
  space: string;
  folder: string;
  /** A folder of the workspace, for the links in a file. */
  within?: string;
}

export const PathBaseContext = createContext<PathBase | undefined>(undefined);

const LONGEST_SEARCHED = 32_000;

export const mayNamePath = (text: string) => /[./\\][\p{L}_]/u.test(text);

const batches = new WeakMap<PathBase, { texts: string[]; answer: Promise<PathLink[][]> }>();

/** A failure finds nothing, and the text stays text. */
export async function findLinks(host: Connection, base: PathBase, text: string) {
  let batch = batches.get(base);
  if (!batch) {
    const texts: string[] = [];
    const answer = Promise.resolve().then(() => {
      batches.delete(base);
      return host.call("find_links", { folder: base.folder, within: base.within, texts });
    });
    batches.set(base, (batch = { texts, answer: answer.catch(() => []) }));
  }
  const at = batch.texts.push(text.slice(0, LONGEST_SEARCHED).toWellFormed()) - 1;
  return (await batch.answer)[at] ?? [];
}

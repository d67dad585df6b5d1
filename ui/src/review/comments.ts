/** Comments on lines. They are kept, across restarts too, until they are sent to an agent as one message. */

import { useCallback, useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { DiffLine } from "../diff/lines";

export interface Comment {
  id: number;
  path: string;
  /** The line as it was when the comment was made. */
  line: DiffLine;
  text: string;
}

export type Comments = ReturnType<typeof useComments>;

const LONGEST_QUOTE = 300;

export function useComments(folder: string) {
  const { preferences } = useReins().platform;
  const key = `comments ${folder}`;
  const [all, setAll] = useState((): Comment[] => {
    try {
      return (JSON.parse(preferences.get(key) ?? "") as Comment[]).filter(({ text }) => text.trim());
    } catch {
      return [];
    }
  });
  useEffect(() => {
    const saved = all.length > 0 ? JSON.stringify(all) : "";
    if (saved !== (preferences.get(key) ?? "")) preferences.set(key, saved);
  }, [preferences, key, all]);

  return {
    all,
    add: useCallback((path: string, line: DiffLine) => {
      setAll((all) => [...all, { id: (all.at(-1)?.id ?? 0) + 1, path, line, text: "" }]);
    }, []),
    edit: (id: number, text: string) =>
      setAll((all) => all.map((it) => (it.id === id ? { ...it, text } : it))),
    remove: (gone: Comment[]) => setAll((all) => all.filter((it) => !gone.some(({ id }) => id === it.id))),
  };
}

/** Where a comment belongs after edits: at the nearest line that reads the same. */
export function anchor({ line }: Comment, lines: DiffLine[]) {
  const distance = ({ number = 0 }: DiffLine) => Math.abs(number - (line.number ?? 0));
  const isOld = ({ kind }: DiffLine) => kind === "removed";
  return lines
    .filter((it) => it.text === line.text && it.kind !== "hunk" && isOld(it) === isOld(line))
    .reduce<DiffLine | undefined>(
      (best, it) => (best && distance(best) <= distance(it) ? best : it),
      undefined,
    );
}

export function toMessage(comments: Comment[]) {
  const ordered = comments.toSorted(
    (a, b) => a.path.localeCompare(b.path) || (a.line.number ?? 0) - (b.line.number ?? 0),
  );
  const parts = ordered.map(({ path, line, text }) => {
    const place = `${path}:${line.number}${line.kind === "removed" ? " (a removed line)" : ""}`;
    const quote = `${place}\n> ${line.text.trim().slice(0, LONGEST_QUOTE)}`;
    // An agent attaches the file behind an @ without asking, and these are not the person's words.
    return `${quote.replace(/(?<!\w)@/g, "\\@")}\n\n${text.trim()}`;
  });
  return ["I have reviewed the changes. Please address these comments.", ...parts].join("\n\n");
}

/** The lines that hold a text, under their files. */

import { useEffect, useMemo, useState } from "react";
import { useReins } from "../app/context";
import type { FilePlace } from "../app/layout";
import type { LineMatch, MatchesEvent } from "../generated/host";
import { splitPath } from "../kit/paths";
import { Tree, type TreeRow } from "../kit/Tree";
import { spellOut } from "../kit/Visible";
import { toggled } from "../review/tree";
import { count } from "../tasks/words";

/** A search reads every file, so it waits for a pause in the typing. */
const PAUSE_MS = 150;

interface Props {
  folder: string;
  query: string;
  chosen?: FilePlace;
  onOpen(file: FilePlace): void;
}

export function Matches({ folder, query, chosen, onOpen }: Props) {
  const { host } = useReins();
  const [answer, setAnswer] = useState<{ query: string; event: MatchesEvent }>();
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    let unwatch: (() => void) | undefined;
    const timer = setTimeout(() => {
      unwatch = host.watch<MatchesEvent>({
        open: (stream) => host.call("watch_matches", { stream, folder, query }),
        event: (event) => setAnswer({ query, event }),
        failed: (error) => setAnswer({ query, event: { type: "failed", error } }),
      });
    }, PAUSE_MS);
    return () => (clearTimeout(timer), unwatch?.());
  }, [host, folder, query]);

  const event = answer?.event;
  const rows = useMemo(() => {
    const matches = event?.type === "found" ? event.matches : [];
    return matches.flatMap((match, index): (TreeRow & { match: LineMatch })[] => {
      const { path, line } = match;
      const file =
        path === matches[index - 1]?.path ? [] : [{ id: path, depth: 0, open: !closed.has(path), match }];
      return closed.has(path) ? file : [...file, { id: `${path}:${line}`, depth: 1, match }];
    });
  }, [event, closed]);

  return (
    <>
      <p role="status">{event && answer.query === query ? summarise(event) : "Searching…"}</p>
      <Tree
        label="Matches"
        rows={rows}
        chosen={chosen && `${chosen.path}:${chosen.line}`}
        onPick={({ depth, match: { path, line } }) =>
          depth === 0 ? setClosed(toggled(closed, path)) : onOpen({ path, line })
        }
      >
        {({ depth, match: { path, line, text, start, end } }) => {
          const [above, name] = splitPath(spellOut(path));
          return depth === 0 ? (
            <span className="truncate">
              {name} <span className="muted">{above.slice(0, -1)}</span>
            </span>
          ) : (
            <span className="file-match mono truncate">
              <span className="muted">{line}</span> {spellOut(text.slice(0, start))}
              <mark>{spellOut(text.slice(start, end))}</mark>
              {spellOut(text.slice(end))}
            </span>
          );
        }}
      </Tree>
    </>
  );
}

function summarise(event: MatchesEvent) {
  if (event.type === "failed") return event.error.message;
  const { matches, more, skipped } = event;
  const where = `${count(matches.length, "line")} in ${count(new Set(matches.map(({ path }) => path)).size, "file")}.`;
  const found = matches.length === 0 ? "No file holds that text." : more ? `The first ${where}` : where;
  return skipped > 0 ? `${found} Too large to search: ${count(skipped, "file")}.` : found;
}

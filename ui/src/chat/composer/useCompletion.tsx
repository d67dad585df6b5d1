/** The list of files or commands over the composer, and the keys that drive it. */

import { FileText, Folder } from "lucide-react";
import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import type { SlashCommand } from "../../generated/host";
import { useCall } from "../../host/useCall";
import { splitPath } from "../../kit/paths";
import { arrowTo, Suggestions } from "../../kit/Suggestions";
import { complete, mentionAt } from "./mention";

interface Typing {
  text: string;
  caret: number;
  folder: string | undefined;
  commands: SlashCommand[] | undefined;
}

function PathRow({ path }: { path: string }) {
  const isFolder = path.endsWith("/");
  const [above, name] = splitPath(isFolder ? path.slice(0, -1) : path);
  return (
    <>
      {isFolder ? <Folder /> : <FileText />}
      <strong>{isFolder ? `${name}/` : name}</strong>
      <span className="muted truncate">{above}</span>
    </>
  );
}

export function useCompletion(
  { text, caret, folder, commands }: Typing,
  onComplete: (done: { text: string; caret: number }) => void,
) {
  const id = useId();
  const [cursor, setCursor] = useState({ at: "", active: 0, dismissed: false });

  const found = mentionAt(text, caret);
  const at = found ? `${found.start}${found.sign}${found.query}` : "";
  if (cursor.at !== at) setCursor({ at, active: 0, dismissed: false });
  const mention = cursor.dismissed ? undefined : found;
  const names = mention?.sign === "@" && folder !== undefined;
  const files = useCall("find_files", names ? { folder, query: mention.query } : null);
  // The host lists the folder while the first words are typed, so that @ need not wait for it.
  useCall("find_files", caret > 0 && text !== "" && folder !== undefined ? { folder, query: "" } : null);

  const query = mention?.query.toLowerCase() ?? "";
  const choices: { value: string; row: ReactNode }[] =
    mention?.sign === "/"
      ? (commands ?? [])
          .filter(({ name }) => name.toLowerCase().includes(query))
          .sort((a, b) => a.name.toLowerCase().indexOf(query) - b.name.toLowerCase().indexOf(query))
          .map(({ name, hint, description }) => ({
            value: name,
            row: (
              <>
                <strong>/{name}</strong>
                <span className="muted truncate">{[hint, description].filter(Boolean).join("  ")}</span>
              </>
            ),
          }))
      : (files.value ?? []).map((path) => ({ value: path, row: <PathRow path={path} /> }));
  const active = Math.min(cursor.active, choices.length - 1);
  const open = mention !== undefined && (choices.length > 0 || files.fresh);

  function pick(index: number) {
    const choice = choices[index];
    if (mention && choice) onComplete(complete(text, mention, choice.value));
  }

  /** Returns whether the key was the list's. */
  function handleKey(event: KeyboardEvent) {
    if (!open || event.nativeEvent.isComposing) return false;
    const row = arrowTo(event, active, choices.length);
    if (row !== undefined) setCursor({ ...cursor, active: row });
    else if (event.key === "Escape") setCursor({ ...cursor, dismissed: true });
    else if ((event.key === "Enter" || event.key === "Tab") && !event.shiftKey && active >= 0) pick(active);
    else return false;
    return true;
  }

  const list = open && (
    <div className="menu completions">
      <Suggestions
        id={id}
        label={mention.sign === "@" ? "Files" : "Commands"}
        active={active}
        rows={choices.map(({ row }) => row)}
        onPick={pick}
      />
      {choices.length === 0 && <p className="muted">{files.error?.message ?? "No file matches."}</p>}
    </div>
  );
  const aria = open ? { "aria-controls": id, "aria-activedescendant": `${id}-${active}` } : {};
  return { list, aria, handleKey };
}

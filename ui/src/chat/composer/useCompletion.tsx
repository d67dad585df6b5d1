/** The list of files or commands over the composer, and the keys that drive it. */

import { FileText } from "lucide-react";
import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { useCall } from "../../host/useCall";
import { splitPath } from "../../kit/paths";
import { arrowTo, Suggestions } from "../../kit/Suggestions";
import { useChat, useChatView } from "../store";
import { complete, mentionAt } from "./mention";

export function useCompletion(
  text: string,
  caret: number,
  onComplete: (done: { text: string; caret: number }) => void,
) {
  const id = useId();
  const { folder } = useChat();
  const commands = useChatView((view) => view.transcript.state?.commands);
  const [cursor, setCursor] = useState({ at: "", active: 0, dismissed: false });

  const found = mentionAt(text, caret);
  const at = found ? `${found.start}${found.sign}${found.query}` : "";
  if (cursor.at !== at) setCursor({ at, active: 0, dismissed: false });
  const mention = cursor.dismissed ? undefined : found;
  const files = useCall("find_files", mention?.sign === "@" ? { folder, query: mention.query } : null);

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
      : (files.value ?? []).map((path) => ({
          value: path,
          row: (
            <>
              <FileText />
              <strong>{splitPath(path)[1]}</strong>
              <span className="muted truncate">{splitPath(path)[0]}</span>
            </>
          ),
        }));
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

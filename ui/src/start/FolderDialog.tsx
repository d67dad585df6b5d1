/** Chooses one of the host's folders: the list follows the path as it is typed. */

import { CornerLeftUp, Folder } from "lucide-react";
import { useId, useState, type KeyboardEvent } from "react";
import { useLink } from "../app/context";
import { useCall } from "../host/useCall";
import { Form, Refusal, useAttempt } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { splitPath } from "../kit/paths";
import { arrowTo, Suggestions } from "../kit/Suggestions";

const MOST_ROWS = 300;

const asFolder = (path: string) => (/[/\\]$/.test(path) ? path : path + (path.startsWith("/") ? "/" : "\\"));

export function FolderDialog({
  onChoose,
  onClose,
}: {
  onChoose(path: string): Promise<void>;
  onClose(): void;
}) {
  const home = useLink((link) => link.info?.home ?? "/");
  const listId = useId();
  const [{ typed, active }, setState] = useState({ typed: asFolder(home), active: -1 });
  const { error: refusal, attempt, reset } = useAttempt();
  function type(typed: string) {
    setState({ typed, active: -1 });
    reset();
  }

  const path = typed.replace(/^~(?=[/\\]|$)/, () => home);
  const [folder, partial] = splitPath(path);
  const { value: listing, error, fresh } = useCall("list_folders", { path: folder || null });
  const entries = (listing?.folders ?? [])
    .filter(({ name }) => name.toLowerCase().startsWith(partial.toLowerCase()))
    .slice(0, MOST_ROWS)
    .map((entry) => ({ ...entry, icon: Folder }));
  if (listing?.parent && !partial)
    entries.unshift({ path: listing.parent, name: "Parent folder", icon: CornerLeftUp });

  function enter(index: number) {
    const entry = entries[index];
    if (entry) type(asFolder(entry.path));
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = arrowTo(event, active, entries.length);
    if (row !== undefined) setState({ typed, active: row });
    else if (event.key === "Enter" && active >= 0) enter(active);
    else return;
    event.preventDefault();
  }

  return (
    <Modal title="Choose a folder" onClose={onClose}>
      <Form onSubmit={() => attempt(() => onChoose(path))}>
        <input
          className="input mono"
          role="combobox"
          aria-label="Path"
          aria-expanded
          aria-controls={listId}
          aria-activedescendant={active >= 0 ? `${listId}-${active}` : undefined}
          data-autofocus
          spellCheck={false}
          autoCapitalize="off"
          value={typed}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="folder-list">
          <Suggestions
            id={listId}
            label="Folders"
            active={active}
            onPick={enter}
            rows={entries.map(({ name, icon: Icon }) => (
              <>
                <Icon />
                <span className="truncate">{name}</span>
              </>
            ))}
          />
          {entries.length === 0 && (
            <p className="muted">{fresh ? (error?.message ?? "No folder has such a name.") : "Loading…"}</p>
          )}
        </div>
        <Refusal error={refusal} />
        <footer>
          <button className="button primary">Use this folder</button>
        </footer>
      </Form>
    </Modal>
  );
}

/** Previews what Orca's settings would become, and imports exactly that when asked. */

import "./import.css";
import { CircleAlert, CircleCheck, Import } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import { toHostError } from "../host/errors";
import { Form } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Visible } from "../kit/Visible";
import { ImportSummary } from "./ImportSummary";
import { useOrca } from "./useOrca";

export function OrcaImport({ folder }: { folder?: string }) {
  const { host } = useReins();
  const [attempt, setAttempt] = useState(0);
  const { request, value, error, fresh } = useOrca(folder, attempt);
  // What was imported stays on screen, since the next preview has nothing left to add.
  const [imported, setImported] = useState<typeof value>();
  const [refusal, setRefusal] = useState<string>();
  const [busy, setBusy] = useState(false);
  const again = () => setAttempt(attempt + 1);
  const shown = imported ?? value;

  async function confirm() {
    if (!value) return;
    setBusy(true);
    try {
      await host.call("import_orca", { request, shown: value });
      setImported(value);
      setRefusal(undefined);
    } catch (thrown) {
      setRefusal(toHostError(thrown).message);
      again();
    }
    setBusy(false);
  }

  if (!shown) {
    return error ? <Failure text={error.message} onRetry={again} /> : <p className="loading">Reading…</p>;
  }
  return (
    <div className="import">
      <ImportSummary preview={shown} />
      {refusal && <Failure text={refusal} />}
      <div className="import-confirm">
        <p className="muted">
          From <Visible text={shown.file} />
        </p>
        <span role="status">
          {imported && <CircleCheck className="good" />}
          {imported ? "Imported" : !shown.changes && "Nothing to import"}
        </span>
        {!imported && shown.changes && (
          <button className="button primary" disabled={busy || !fresh} onClick={confirm}>
            Import
          </button>
        )}
      </div>
    </div>
  );
}

function Failure({ text, onRetry }: { text: string; onRetry?(): void }) {
  return (
    <div className="callout failure import-failure" role="alert">
      <CircleAlert />
      <p>{text}</p>
      {onRetry && (
        <button className="button small" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** The way in from Settings. */
export function ImportFromOrca() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button className="button quiet small push-right" onClick={() => setOpen(true)}>
        <Import />
        Import from Orca
      </button>
      {open && <ImportDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function ImportDialog({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [folder, setFolder] = useState("");
  return (
    <Modal title="Import from Orca" onClose={onClose}>
      <Form className="import-folder" onSubmit={() => setFolder(typed.trim())}>
        <input
          className="input"
          aria-label="Orca's folder"
          placeholder="Orca's folder, if it is not in the usual place"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button className="button" disabled={typed.trim() === folder}>
          Read
        </button>
      </Form>
      <OrcaImport key={folder} folder={folder} />
    </Modal>
  );
}

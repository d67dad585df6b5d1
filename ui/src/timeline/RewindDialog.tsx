/** A rewind, or the undoing of one. It can be confirmed only once the host has said what it would do. */

import "./timeline.css";
import { useState, type ReactNode } from "react";
import { useReins } from "../app/context";
import { LineCount } from "../diff/LineCount";
import type { Before, Rewind, RewindParts, RewindRequest, Session } from "../generated/host";
import { useCall } from "../host/useCall";
import { Form, Refusal, useAttempt } from "../kit/Form";
import type { Option } from "../kit/Menu";
import { Modal } from "../kit/Modal";
import { Segmented } from "../kit/Segmented";
import { Visible } from "../kit/Visible";
import { counted } from "./describe";
import { LEFT_OUT, PathsNote, Warning } from "./Notes";

const PARTS: Option<RewindParts>[] = [
  { value: "both", label: "Both" },
  { value: "files", label: "Files" },
  { value: "chat", label: "Conversation" },
];
const VERBS = {
  added: "Restore",
  deleted: "Delete",
  modified: "Revert",
  renamed: "Revert",
  conflicted: "Revert",
};
const MOST_LISTED = 200;

interface Props {
  session: Session;
  onClose(): void;
}

export function RewindDialog({ before, ...props }: Props & { before: Before }) {
  const [parts, setParts] = useState<RewindParts>("both");
  const inChat = props.session.surface === "chat";
  const title = `Rewind to before this ${inChat ? "message" : "turn"}`;
  return (
    <Confirmation {...props} title={title} action="Rewind" request={{ type: "to", before, parts }}>
      {inChat && <Segmented label="What to rewind" value={parts} options={PARTS} onPick={setParts} />}
    </Confirmation>
  );
}

export function UndoDialog({ number = null, ...props }: Props & { number?: number | null }) {
  return (
    <Confirmation {...props} title="Undo the last rewind" action="Undo" request={{ type: "undo", number }} />
  );
}

interface ConfirmationProps extends Props {
  title: string;
  action: string;
  request: RewindRequest;
  children?: ReactNode;
}

function Confirmation({ session, title, action, request, children, onClose }: ConfirmationProps) {
  const { host, drafts } = useReins();
  const { busy, error, attempt } = useAttempt();
  const params = { session: session.id, request };
  const preview = useCall("preview_rewind", params, session.status === "working");
  const ready = !busy && preview.fresh && preview.value !== undefined;

  async function rewind() {
    // Another window may have undone the rewind that was previewed.
    const shown = request.type === "undo" ? { ...request, number: preview.value?.undoes ?? null } : request;
    const { message } = await host.call("rewind_session", { ...params, request: shown });
    drafts.attach(session.id, message?.images ?? []);
    onClose();
  }

  return (
    <Modal title={title} onClose={onClose}>
      <Form onSubmit={() => ready && attempt(rewind)}>
        {children}
        <div className="rewind-preview" role="status" aria-busy={!preview.fresh}>
          {preview.value && <Preview rewind={preview.value} />}
          {!preview.value && !preview.error && <p className="muted">Comparing files…</p>}
        </div>
        {!busy && <Refusal error={error ?? preview.error} />}
        <footer>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" disabled={!ready}>
            {action}
          </button>
        </footer>
      </Form>
    </Modal>
  );
}

function Preview({ rewind }: { rewind: Rewind }) {
  const { files, kept, left_out, dropped, restored, message, warnings } = rewind;
  const effects = [
    dropped > 0 && `Drops ${counted(dropped, "message")}, with what followed.`,
    restored > 0 && `Brings back ${counted(restored, "message")}.`,
    message && "Your message returns to the composer.",
    files.length === 0 ? "No file changes." : `Changes ${counted(files.length, "file")}:`,
  ];
  return (
    <>
      <p>{effects.filter(Boolean).join(" ")}</p>
      {files.length > 0 && (
        <ul className="rewind-files" aria-label="Files" tabIndex={0}>
          {files.slice(0, MOST_LISTED).map(({ path, kind, lines }) => (
            <li key={path}>
              <span className="muted">{VERBS[kind]}</span>
              <span className="mono">
                <Visible text={path} />
              </span>
              {lines && <LineCount className="push-right" lines={lines} />}
            </li>
          ))}
          {files.length > MOST_LISTED && <li>and {(files.length - MOST_LISTED).toLocaleString()} more</li>}
        </ul>
      )}
      <PathsNote label="Kept, because of later edits" paths={kept} />
      <PathsNote label={LEFT_OUT} paths={left_out} />
      {warnings.map((text) => (
        <Warning key={text} text={text} />
      ))}
    </>
  );
}

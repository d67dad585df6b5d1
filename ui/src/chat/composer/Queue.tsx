/** Messages that the model does not have yet. */

import { ArrowUp, ChevronUp, LoaderCircle, Play, X } from "lucide-react";
import { useReins } from "../../app/context";
import type { ChatState, QueueChange } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { Form, Refusal, useAttempt } from "../../kit/Form";
import { IconButton } from "../../kit/IconButton";
import { Modal } from "../../kit/Modal";
import { steady } from "../../kit/steady";
import { useElapsed } from "../../kit/useElapsed";
import { useKept } from "../../pending/hooks";
import { useChat, useChatView } from "../store";

/** It is kept apart from the queue, which the message may leave while it is being edited. */
interface Edit {
  message: string;
  text: string;
}

/** Every message passes through the queue, and one that goes straight on should not flash up there. */
const UNNOTICED_MS = 100;

export function Queue() {
  const { session } = useChat();
  const state = useChatView((view) => view.transcript.state);
  const [edit, setEdit] = useKept<Edit | undefined>(`queued ${session}`, undefined);
  return (
    <>
      {edit && <Editor edit={edit} onChange={setEdit} />}
      {state && state.queue.length > 0 && <QueueCard state={state} onOpen={setEdit} />}
    </>
  );
}

function QueueCard({ state, onOpen }: { state: ChatState; onOpen(edit: Edit): void }) {
  const { run } = useReins();
  const { session } = useChat();
  const edits = useCan("change_queued");
  const change = (message: string, change: QueueChange) => run("change_queued", { session, message, change });
  if (!useElapsed(UNNOTICED_MS)) return null;
  return (
    <section className="card queue" aria-label="Queued messages">
      <header>
        {state.queue.length} queued
        {state.paused ? ", paused" : state.held > 0 && `, the last ${state.held} paused`}
        {state.now.length > 0 && `, ${state.now.length} for the agent's next step`}
        {edits && (state.paused || state.held > 0) && (
          <button className="button small push-right" onClick={() => run("resume_queue", { session })}>
            <Play />
            Resume
          </button>
        )}
      </header>
      <ul>
        {state.queue.map(({ id, text, images }, at) => (
          <li key={id} ref={steady}>
            <button className="queued-text" title="Open" onClick={() => onOpen({ message: id, text })}>
              <span className="truncate">{text.slice(0, 300)}</span>
              {images.length > 0 && (
                <span className="tag">{images.length === 1 ? "1 image" : `${images.length} images`}</span>
              )}
            </button>
            {state.given.includes(id) && (
              <LoaderCircle className="spin" aria-hidden={false} role="img" aria-label="On its way" />
            )}
            {edits && !state.given.includes(id) && (
              <>
                {at > state.now.length && (
                  <IconButton
                    icon={ChevronUp}
                    label="Move up"
                    onClick={() => change(id, { type: "move", to: at - 1 })}
                  />
                )}
                {!state.now.includes(id) && (
                  <IconButton
                    icon={ArrowUp}
                    label="Send now"
                    onClick={() => change(id, { type: "send_now" })}
                  />
                )}
                <IconButton
                  icon={X}
                  label="Remove from the queue"
                  onClick={() => run("unqueue_message", { session, message: id })}
                />
              </>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Editor({
  edit: { message, text },
  onChange,
}: {
  edit: Edit;
  onChange(edit: Edit | undefined): void;
}) {
  const { host, drafts } = useReins();
  const { session } = useChat();
  const edits = useCan("change_queued");
  const gone = useChatView(
    ({ transcript: { state } }) =>
      !state?.queue.some(({ id }) => id === message) || state.given.includes(message),
  );
  const { busy, error, attempt } = useAttempt();
  const close = () => onChange(undefined);

  async function save() {
    if (gone) drafts.giveBack(session, text, []);
    else await host.call("change_queued", { session, message, change: { type: "edit", text } });
    close();
  }

  return (
    <Modal title="Queued message" onClose={close}>
      <Form onSubmit={() => busy || attempt(save)}>
        <textarea
          className="input queued-editor"
          aria-label="Text"
          data-autofocus
          rows={8}
          readOnly={!edits}
          value={text}
          onChange={({ target }) => onChange({ message, text: target.value })}
        />
        {gone ? (
          <p role="status">It has left the queue, so it can no longer be changed.</p>
        ) : (
          <Refusal error={error} />
        )}
        {edits && (
          <footer>
            <button className="button primary" disabled={busy}>
              {gone ? "Put this in the composer" : "Save"}
            </button>
          </footer>
        )}
      </Form>
    </Modal>
  );
}

import { Play, X } from "lucide-react";
import { useReins } from "../../app/context";
import type { ChatState } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { IconButton } from "../../kit/IconButton";
import { steady } from "../../kit/steady";
import { useElapsed } from "../../kit/useElapsed";
import { useChat, useChatView } from "../store";

/** Every message passes through the queue, and one that goes straight on should not flash up there. */
const UNNOTICED_MS = 100;

/** Messages that the agent has not been given yet. */
export function Queue() {
  const state = useChatView((view) => view.transcript.state);
  return state?.queue.length ? <QueueCard state={state} /> : null;
}

function QueueCard({ state }: { state: ChatState }) {
  const { run } = useReins();
  const { session } = useChat();
  const edits = useCan("unqueue_message");
  if (!useElapsed(UNNOTICED_MS)) return null;
  return (
    <section className="card queue" aria-label="Queued messages">
      <header>
        {state.queue.length} queued
        {state.paused ? ", paused" : state.held > 0 && `, the last ${state.held} paused`}
        {edits && (state.paused || state.held > 0) && (
          <button className="button small push-right" onClick={() => run("resume_queue", { session })}>
            <Play />
            Resume
          </button>
        )}
      </header>
      <ul>
        {state.queue.map(({ id, text, images }) => (
          <li key={id} ref={steady}>
            <span className="truncate">{text.slice(0, 300)}</span>
            {images.length > 0 && (
              <span className="tag">{images.length === 1 ? "1 image" : `${images.length} images`}</span>
            )}
            {edits && (
              <IconButton
                className="push-right"
                icon={X}
                label="Remove from the queue"
                onClick={() => run("unqueue_message", { session, message: id })}
              />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

import { Play, X } from "lucide-react";
import { useReins } from "../../app/context";
import { useCan } from "../../host/useCan";
import { IconButton } from "../../kit/IconButton";
import { steady } from "../../kit/steady";
import { useChat, useChatView } from "../store";

/** Messages that the agent has not been given yet. */
export function Queue() {
  const { run } = useReins();
  const { session } = useChat();
  const state = useChatView((view) => view.transcript.state);
  const edits = useCan("unqueue_message");
  if (!state?.queue.length) return null;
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

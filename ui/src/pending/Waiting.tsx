import "./pending.css";
import { useLink, useReins } from "../app/context";
import type { Answer } from "../generated/host";
import type { Job } from "./jobs";
import type { QueuedJob } from "./outbox";

const ANSWERS: Record<Answer["type"], string> = {
  allow_once: "Allow once",
  allow_session: "Allow for this session",
  allow_always: "Always allow",
  deny: "Deny",
  replies: "your answers",
};

function describe(job: Job) {
  switch (job.type) {
    case "answer":
      return ANSWERS[job.params.answer.type];
    case "message":
      return job.params.text;
    case "start":
      return job.session.prompt ?? "a new session";
    case "tell":
      return job.text;
  }
}

/** The jobs that wait for a lost link. */
export function Waiting({ work }: { work: { waiting: QueuedJob[] } }) {
  const { outbox } = useReins();
  const online = useLink((link) => link.status === "online");
  if (online) return null;
  return work.waiting.map(({ id, job, calls }) => (
    <div key={id} className="waiting muted" role="status">
      <span className="truncate">Waiting for the link: {describe(job).slice(0, 300)}</span>
      {calls.at(-1)?.deadline === 0 ? (
        <span>Taken back, unless it had arrived</span>
      ) : (
        <button type="button" className="button small" onClick={() => outbox.takeBack(id)}>
          Take back
        </button>
      )}
    </div>
  ));
}

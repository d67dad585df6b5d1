/** The sessions, on any host, whose last turn has ended unseen. Opening one takes it off the list. */

import { useAgentName } from "../agents/useAgent";
import { ReinsContext, useApp, useReins } from "../app/context";
import { LineCount } from "../diff/LineCount";
import type { Session } from "../generated/host";
import { HostTag } from "../hosts/HostMark";
import type { Hosts } from "../hosts/store";
import { useCan } from "../host/useCan";
import { projectName } from "../kit/paths";
import { TimeLabel } from "../kit/TimeLabel";
import { describeStatus, titleOf } from "../session/describe";
import { StatusIcon } from "../session/Status";

export function Ready({ ready }: Pick<Hosts, "ready">) {
  const marks = useCan("mark_read");
  const markAll = () =>
    ready.forEach(({ reins, session }) => reins.run("mark_read", { session: session.id }));
  return (
    <section className="inbox-ready" aria-label="Ready to review">
      <header>
        <h2>Ready to review</h2>
        {marks && (
          <button className="button quiet small push-right" onClick={markAll}>
            Mark all as read
          </button>
        )}
      </header>
      <ul className="card rows">
        {ready.map(({ reins, session }) => (
          <ReinsContext key={`${reins.name} ${session.id}`} value={reins}>
            <ReadyRow session={session} />
          </ReinsContext>
        ))}
      </ul>
    </section>
  );
}

function ReadyRow({ session }: { session: Session }) {
  const { show, name } = useReins();
  const agent = useAgentName(session.agent);
  const project = useApp(({ projects }) => projectName(projects, session.project));
  const task = useApp(({ tasks }) => tasks.find(({ id }) => id === session.task));
  const where = [agent, project, task?.name].filter(Boolean).join(" · ");
  return (
    <li>
      <button onClick={() => show({ type: "session", id: session.id })}>
        <StatusIcon session={session} />
        <span className="inbox-ready-text">
          <strong className="truncate">{titleOf(session)}</strong>
          <span className="visually-hidden">{describeStatus(session).label}</span>
          <span className="truncate muted">{session.error?.message ?? where}</span>
        </span>
        <HostTag name={name} />
        {task?.lines && <LineCount lines={task.lines} />}
        <span className="inbox-when">
          <TimeLabel at={session.updated} />
        </span>
      </button>
    </li>
  );
}

/** A project with its tasks and sessions. What is open, at work or waiting for the person is never folded away. */

import { ChevronRight, Plus } from "lucide-react";
import { Fragment, useState } from "react";
import { useReins, useView } from "../app/context";
import { sessionInFocus, type SessionKind } from "../app/view";
import { useCan } from "../host/useCan";
import { useHosts } from "../hosts/context";
import { IconButton } from "../kit/IconButton";
import { lazyView } from "../kit/lazy";
import { Unread } from "../session/Status";
import { RemovedTasks } from "../tasks/RemovedTasks";
import type { OutlineGroup, Outline, Row } from "./outline";
import { SessionRow } from "./SessionRow";
import { TaskRow, TaskSessionRow } from "./TaskRow";

const ProjectMenu = lazyView(async () => (await import("./ProjectMenu")).ProjectMenu);

const FIRST_PAGE = 20;
const NEXT_PAGE = 40;

type Props = Outline & { memory: Record<string, number | undefined> };

export function ProjectGroup({ project, entries, memory }: Props) {
  const { show, platform, name } = useReins();
  const inFront = useHosts(({ active }) => active.name === name);
  const selected = useView((view) => (inFront ? sessionInFocus(view) : undefined));
  const space = useView(({ screen }) => (inFront && screen.type === "space" ? screen.id : undefined));
  const starts = useCan("create_session");
  const foldedKey = `folded.${project.path}`;
  const [folded, setFolded] = useState(platform.preferences.get(foldedKey) === "true");
  const [limit, setLimit] = useState(FIRST_PAGE);

  const stays = ({ session: { id, status, running } }: Row) =>
    id === selected || status === "needs_you" || status === "working" || (running && !folded);
  const isShown = ({ id, rows }: OutlineGroup, index: number) =>
    (!folded && index < limit) || id === space || rows.some(stays);
  const shown = entries.filter(isShown);
  const hidesUnread = entries.some(
    (entry, index) => !isShown(entry, index) && entry.rows.some(({ session }) => session.unread),
  );

  const start = (kind: SessionKind) => show({ type: "start", kind, folder: project.path });

  function toggle() {
    setFolded(!folded);
    platform.preferences.set(foldedKey, String(!folded));
  }

  const sessions = (rows: Row[]) =>
    rows.map((row) => (
      <SessionRow
        key={row.session.id}
        {...row}
        selected={row.session.id === selected}
        memory={memory[row.session.id]}
      />
    ));

  return (
    <section className="project" aria-label={project.name}>
      <div className="project-head reveals">
        <button className="project-name" aria-expanded={!folded} title={project.path} onClick={toggle}>
          <ChevronRight className="chevron" />
          <span className="truncate">{project.name}</span>
          {folded && hidesUnread && <Unread />}
        </button>
        {starts && (
          <span className="revealed">
            <ProjectMenu project={project} onStart={start} />
            <IconButton icon={Plus} label={`Start a chat in ${project.name}`} onClick={() => start("chat")} />
          </span>
        )}
      </div>
      <ul>
        {shown.map(({ id, task, rows }) =>
          task && rows[0] && rows.length === 1 ? (
            <TaskSessionRow
              key={id}
              task={task}
              session={rows[0].session}
              selected={id === space}
              memory={memory[rows[0].session.id]}
            />
          ) : task ? (
            <li key={id} className="task-entry">
              <TaskRow task={task} selected={id === space && selected === undefined} />
              <ul aria-label={task.name}>{sessions(rows)}</ul>
            </li>
          ) : (
            <Fragment key={id}>{sessions(rows)}</Fragment>
          ),
        )}
      </ul>
      {!folded && entries.length === 0 && <p className="project-more">No sessions yet</p>}
      {!folded && shown.length < entries.length && (
        <button className="project-more" onClick={() => setLimit(limit + NEXT_PAGE)}>
          Show older ({entries.length - shown.length}){hidesUnread && <Unread />}
        </button>
      )}
      {!folded && <RemovedTasks project={project} />}
    </section>
  );
}

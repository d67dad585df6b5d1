/** The line that names all that will not follow Agent Permissions. Each name leads to the control that decides. */

import { Fragment } from "react";
import { useDetecting } from "../../agents/Detection";
import { useApp } from "../../app/context";
import { SOURCE_LABELS, type Exception, type ModeSource } from "../../generated/host";
import { splitPath } from "../../kit/paths";
import { describeMode } from "../../modes/describe";
import { controlId, useShared, type Target } from "../context";

const DECIDED_IN: Partial<Record<ModeSource, "args" | "command" | "env">> = {
  arguments: "args",
  command: "command",
  environment: "env",
};

function describe(exception: Exception): { name: string; source: ModeSource; target: Target } {
  switch (exception.type) {
    case "agent": {
      const { name, agent, source } = exception;
      return {
        name,
        source,
        target: { page: "agents", agent, control: controlId(DECIDED_IN[source] ?? "mode", agent) },
      };
    }
    case "chats":
      return {
        name: "New chats",
        source: "chat_default",
        target: { page: "chat", control: controlId("chat") },
      };
    case "project": {
      const target: Target = { page: "projects", control: controlId("project", exception.path) };
      return { name: splitPath(exception.path)[1] || exception.path, source: "project", target };
    }
  }
}

export function Exceptions({ exceptions }: { exceptions: Exception[] }) {
  const { pointAt } = useShared();
  const agents = useApp((state) => state.agents);
  // Rows still move between the lists, so there is nothing to point at yet.
  const detecting = useDetecting();
  if (exceptions.length === 0) return null;
  return (
    <p className="exceptions" role="note" aria-label="Exceptions">
      Not following this:{" "}
      {exceptions.map((exception, index) => {
        const { name, source, target } = describe(exception);
        const { label, warning } = describeMode(exception.mode, {
          enforced: agents.find(({ info }) => info.id === target.agent)?.info.asks,
        });
        return (
          <Fragment key={target.control}>
            {detecting ? (
              name
            ) : (
              <a
                className="link"
                href={`#${target.control}`}
                onClick={(event) => {
                  event.preventDefault();
                  pointAt(target);
                }}
              >
                {name}
              </a>
            )}{" "}
            (<span data-warning={warning || undefined}>{label}</span>, set by {SOURCE_LABELS[source]})
            {index < exceptions.length - 1 ? ", " : "."}
          </Fragment>
        );
      })}
    </p>
  );
}

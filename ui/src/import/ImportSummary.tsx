/** The mode that every agent will have after an import, what is added to it, and what is left behind. */

import { ChevronRight } from "lucide-react";
import { useApp } from "../app/context";
import type { ImportedAgent, ImportPreview } from "../generated/host";
import { Visible } from "../kit/Visible";
import { describeMode } from "../modes/describe";
import { ModeName } from "../modes/ModeName";

export function ImportSummary({ preview: { chats, agents, kept, problems } }: { preview: ImportPreview }) {
  const detected = useApp((state) => state.agents);
  const installed = (id: string) =>
    detected.some(({ info, presence }) => info.id === id && presence.type === "found");
  const own = agents.filter((agent) => installed(agent.id) || additions(agent).length > 0);

  // The rest have nothing but a mode, so they share a row for each.
  const groups = new Map<string, [ImportedAgent, ...ImportedAgent[]]>();
  for (const agent of agents.filter((agent) => !own.includes(agent))) {
    const key = [agent.mode, agent.enforced, agent.overruled].join();
    groups.set(key, [...(groups.get(key) ?? []), agent]);
  }

  return (
    <>
      <ul className="card rows import-rows" aria-label="After the import">
        {own.map((agent) => (
          <Row key={agent.id} {...agent} added={additions(agent)} />
        ))}
        {[...groups].map(([key, group]) =>
          group.length === 1 ? (
            <Row key={key} {...group[0]} />
          ) : (
            <li key={key}>
              <details>
                <summary className="import-row">
                  <span className="import-more">
                    {group.length} more agents
                    <ChevronRight className="muted" />
                  </span>
                  <Mode {...group[0]} />
                </summary>
                <p className="muted">{group.map(({ name }) => name).join(", ")}</p>
              </details>
            </li>
          ),
        )}
        {chats.mode && <Row name="Permissions for new chats" {...chats} />}
      </ul>
      <Sentences title="Kept as you set it in Reins" sentences={kept} />
      <Sentences title="Not imported" sentences={problems} />
    </>
  );
}

function additions({ command, args, variables }: ImportedAgent) {
  const environment = variables.map((name) => `${name}=•••`).join(" ");
  return Object.entries({ Command: command, Arguments: args, Environment: environment }).flatMap(
    ([label, text]) => (text ? [{ label, text }] : []),
  );
}

type ModeProps = Pick<ImportedAgent, "mode"> & { enforced?: boolean; overruled?: boolean };

function Mode({ mode, enforced, overruled }: ModeProps) {
  if (!mode) return <span className="muted">Cannot start until it is fixed in Settings</span>;
  return (
    <>
      {overruled && <span className="tag">Orca's default: {describeMode("bypass").label}</span>}
      <ModeName mode={mode} enforced={enforced} />
    </>
  );
}

function Row({
  name,
  added = [],
  ...mode
}: ModeProps & { name: string; added?: ReturnType<typeof additions> }) {
  return (
    <li aria-label={name}>
      <div className="import-row">
        <strong>{name}</strong>
        <Mode {...mode} />
      </div>
      {added.map(({ label, text }) => (
        <p key={label} className="import-added">
          <span className="muted">{label}</span>
          <code>
            <Visible text={text} />
          </code>
        </p>
      ))}
    </li>
  );
}

function Sentences({ title, sentences }: { title: string; sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <section className="import-notes" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {sentences.map((sentence, index) => (
          <li key={index}>
            <Visible text={sentence} />
          </li>
        ))}
      </ul>
    </section>
  );
}

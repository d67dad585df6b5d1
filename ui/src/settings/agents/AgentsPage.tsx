import "./agents.css";
import { Plus } from "lucide-react";
import { useState } from "react";
import { DetectAgain, settingsProblem, useDetecting, useSignInCheck } from "../../agents/Detection";
import { useApp, useLink } from "../../app/context";
import type { Agent, Exception, Presence } from "../../generated/host";
import { ImportFromOrca } from "../../import/OrcaImport";
import { Segmented } from "../../kit/Segmented";
import { ModePicker } from "../../modes/ModePicker";
import { useChange, useSettings, useShared } from "../context";
import { SHELLS } from "../launch/shells";
import { useMachine } from "../launch/usePreview";
import { Setting } from "../Setting";
import { AgentRow } from "./AgentRow";
import { Exceptions } from "./Exceptions";
import { NewAgent } from "./NewAgent";

export function AgentsPage() {
  const { logic } = useShared();
  const settings = useSettings();
  const change = useChange();
  const agents = useApp((state) => state.agents);
  const detecting = useDetecting();
  useSignInCheck();
  const platformShell = useLink((link) => link.info?.shell ?? null);
  const [adding, setAdding] = useState(false);
  const machine = useMachine(
    settings,
    Object.keys(settings.agents).map((agent) => ({ agent })),
  );
  const exceptions = logic.exceptions(settings, machine);

  // The person's own agents stay in one list, so that a row does not move while its Command is edited.
  const own = agents.filter(({ info }) => info.custom);
  const isInUse = (presence: Presence) => presence.type === "found" || !!settingsProblem(presence);
  const installed = agents.filter(({ info, presence }) => !info.custom && isInUse(presence));
  const available = agents.filter(({ info, presence }) => !info.custom && !isInUse(presence));

  return (
    <>
      <div className="card rows">
        <div>
          <Setting
            name="Agent Permissions"
            text="How much agents may do unasked. Sessions that already exist keep their mode."
          >
            <ModePicker
              label="Agent Permissions"
              className="outlined"
              align="end"
              value={settings.mode}
              onPick={(mode) => change({ type: "mode", mode })}
            />
          </Setting>
          <Exceptions exceptions={exceptions} />
        </div>
        <Setting name="Read Arguments as" text="The shell whose quoting you type in. No shell runs them.">
          <Segmented
            label="Read Arguments as"
            value={settings.shell ?? platformShell}
            options={SHELLS}
            onPick={(shell) => change({ type: "shell", shell })}
          />
        </Setting>
      </div>

      <div className="settings-heading">
        <h3>Installed</h3>
        <ImportFromOrca />
        <DetectAgain />
      </div>
      <AgentList
        label="Installed"
        agents={installed}
        exceptions={exceptions}
        empty={detecting ? "Looking for agents…" : "No agent was found. Install one from the list below."}
      />

      <div className="settings-heading">
        <h3>Your own</h3>
        <button className="button quiet small" onClick={() => setAdding(true)}>
          <Plus />
          Add an agent
        </button>
      </div>
      <AgentList
        label="Your own"
        agents={own}
        exceptions={exceptions}
        empty="Any program can be an agent: give its command for terminals, or for chats over the Agent Client Protocol."
      />

      <div className="settings-heading">
        <h3>Available</h3>
      </div>
      <AgentList
        label="Available"
        agents={available}
        exceptions={exceptions}
        empty="Every agent that Reins knows is installed."
      />
      {adding && <NewAgent onClose={() => setAdding(false)} />}
    </>
  );
}

interface ListProps {
  label: string;
  agents: Agent[];
  exceptions: Exception[];
  empty: string;
}

function AgentList({ label, agents, exceptions, empty }: ListProps) {
  return (
    <div className="card rows" role="group" aria-label={label}>
      {agents.map((agent) => (
        <AgentRow
          key={agent.info.id}
          agent={agent}
          hasChoice={exceptions.some((other) => other.type === "agent" && other.agent === agent.info.id)}
        />
      ))}
      {agents.length === 0 && <p className="setting muted">{empty}</p>}
    </div>
  );
}

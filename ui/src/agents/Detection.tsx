/** What was found on this machine, and how to get what was not. */

import "./agents.css";
import { CircleCheck, CircleDashed, LoaderCircle, RefreshCw } from "lucide-react";
import { useApp, useReins } from "../app/context";
import type { Agent, Presence } from "../generated/host";
import { CommandLine } from "../kit/Copy";

export function presenceText(presence: Presence) {
  if (presence.type === "found") return presence.version ?? "Installed";
  if (presence.type === "detecting") return "Looking…";
  return presence.problem ? "Check its settings" : "Not installed";
}

/** What in the agent's own settings keeps it from being found. */
export const settingsProblem = (presence: Presence) =>
  presence.type === "missing" ? presence.problem : undefined;

export const useDetecting = () =>
  useApp((state) => state.agents.some(({ presence }) => presence.type === "detecting"));

export function DetectAgain() {
  const { run } = useReins();
  const detecting = useDetecting();
  return (
    <button
      type="button"
      className="button quiet small"
      disabled={detecting}
      onClick={() => run("detect_agents", {})}
    >
      <RefreshCw className={detecting ? "spin" : undefined} />
      Look again
    </button>
  );
}

/** The command that takes an agent one step closer to working. */
export function NextStep({ agent: { info, presence } }: { agent: Agent }) {
  const problem = settingsProblem(presence);
  if (problem) return <p className="next-step field-error">{problem}</p>;
  const [label, command] =
    presence.type === "missing" ? ["Install", info.install] : ["If signed out", info.sign_in];
  if (presence.type === "detecting" || !command) return null;
  return (
    <div className="next-step">
      <span className="muted">{label}</span>
      <CommandLine command={command} />
    </div>
  );
}

const ICONS = {
  found: <CircleCheck className="good" />,
  missing: <CircleDashed className="muted" />,
  detecting: <LoaderCircle className="spin muted" />,
};

export function DetectedAgents({ agents }: { agents: Agent[] }) {
  return (
    <ul className="card rows" aria-label="Agents">
      {agents.map((agent) => (
        <li key={agent.info.id} className="detected">
          {ICONS[agent.presence.type]}
          <strong>{agent.info.name}</strong>
          <span className="muted">{presenceText(agent.presence)}</span>
          <NextStep agent={agent} />
        </li>
      ))}
    </ul>
  );
}

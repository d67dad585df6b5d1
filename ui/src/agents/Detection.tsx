/** What was found on this machine, and how to get what was not. */

import "./agents.css";
import { CircleCheck, CircleDashed, LoaderCircle, RefreshCw } from "lucide-react";
import { useApp, useReins } from "../app/context";
import type { Agent, Presence } from "../generated/host";
import { useCall } from "../host/useCall";
import { CommandLine } from "../kit/Copy";

function presenceText(presence: Presence) {
  if (presence.type === "found") return presence.version ?? "Installed";
  if (presence.type === "detecting") return "Looking…";
  return presence.problem ? "Check its settings" : "Not installed";
}

export const SIGN_IN = { signed_in: "Signed in", signed_out: "Not signed in", unknown: undefined };

export const statusText = ({ presence, sign_in }: Agent) =>
  [presenceText(presence), sign_in && SIGN_IN[sign_in]].filter(Boolean).join(" · ");

/** Those that are worth offering to a person who has not installed them. */
export const isSuggested = ({ info }: Agent) => info.chat && !info.chat_unchecked;

/** Has the host ask the installed agents, and again when they or their settings change. */
export function useSignInCheck() {
  const detecting = useDetecting();
  const revision = useApp(({ agents, settings }) =>
    JSON.stringify([agents.map(({ presence }) => presence.type), settings.settings.agents]),
  );
  useCall("check_sign_in", detecting ? null : {}, revision);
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

/** An agent with no command for it asks as it starts. */
export function signInCommand({ info, presence, sign_in }: Agent) {
  if (presence.type !== "found" || !sign_in || sign_in === "signed_in") return null;
  return info.sign_in ?? (sign_in === "signed_out" ? info.command : null);
}

/** The command that takes an agent one step closer to working. */
export function NextStep({ agent }: { agent: Agent }) {
  const { info, presence } = agent;
  const problem = settingsProblem(presence);
  if (problem) return <p className="next-step field-error">{problem}</p>;
  const [label, command] =
    presence.type === "missing" ? ["Install", info.install] : ["To sign in", signInCommand(agent)];
  if (!command) return null;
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
          <span className="muted">{statusText(agent)}</span>
          <NextStep agent={agent} />
        </li>
      ))}
    </ul>
  );
}

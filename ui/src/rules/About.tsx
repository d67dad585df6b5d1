/** What the gate does with no rule at all, and whom it reaches. */

import { ShieldCheck, ShieldOff } from "lucide-react";
import { useApp } from "../app/context";
import type { Agent, Guard } from "../generated/host";
import { OnOff } from "../kit/Segmented";
import { useChange, useSettings } from "../settings/context";
import { Setting } from "../settings/Setting";

const GUARDS: Record<Guard, [string, string]> = {
  secrets: [
    "Secrets",
    "Reading or writing .env files, private keys, .ssh, and the credentials of clouds, registries and git.",
  ],
  git: ["Git's own files", "Reaching into .git directly, where hooks and config live. Running git is fine."],
  agent_config: ["Agents' configuration", "Writing to .claude, .codex, .mcp.json and their like."],
  stash: [
    "Another branch's stash",
    "Popping, applying or dropping what another branch stashed. Worktrees share one stash.",
  ],
};

export function Guards() {
  return (
    <section className="rules-section" aria-label="Guards">
      <h3>Guards</h3>
      <p className="muted">
        These ask without any rule, in every mode but Full access. To lift one, allow its path by name, as in{" "}
        <code>Read(./.env)</code>.
      </p>
      <div className="card rows">
        {Object.values(GUARDS).map(([name, text]) => (
          <Setting key={name} name={name} text={text} />
        ))}
        <Setting name="Reins itself" text="Its settings and data, and writing to a project's .reins folder.">
          <span className="tag">In Full access too</span>
        </Setting>
      </div>
    </section>
  );
}

const hasGatedChats = ({ info }: Agent) => info.chat && !info.chat_unchecked;

/** An agent that has the gate only in chats is in both lists, each time with these words after its name. */
const names = (agents: Agent[], where: string) =>
  new Intl.ListFormat("en").format(
    agents.map((agent) => agent.info.name + (hasGatedChats(agent) && !agent.gated ? ` ${where}` : "")),
  );

export function Coverage() {
  const agents = useApp((state) => state.agents);
  const { monitor = true, monitor_support: support } = useSettings();
  const change = useChange();
  const others = agents.filter(({ gated, presence }) => !gated && presence.type === "found");
  const available = support.type === "available";
  const monitored = available && monitor;
  return (
    <section className="rules-section" aria-label="What is enforced">
      <h3>What is enforced</h3>
      <div className="card rows">
        <Setting
          name="The monitor"
          text={
            available
              ? "Holds every program that an agent runs to your rules: scripts, builds and aliases too. A change applies when an agent next starts, and a project can differ."
              : `It cannot run here. ${support.type === "unavailable" ? support.reason : "This host is too old."}`
          }
        >
          {available && (
            <OnOff
              label="The monitor"
              value={monitor}
              onPick={(on) => change({ type: "monitor", project: null, on: on ? null : false })}
            />
          )}
        </Setting>
        <Setting
          name={names(
            agents.filter((agent) => agent.gated || hasGatedChats(agent)),
            "in chats",
          )}
          text={`Every tool call, in chats, terminals and subagents, ${monitored ? "and" : "but not"} what their scripts go on to do.`}
        >
          <InForce />
        </Setting>
        <Setting
          name={
            others.length > 0 ? `${names(others, "in terminals")}, and all other agents` : "All other agents"
          }
          text={
            monitored
              ? "The commands that they run and the files that they read or change. Rules for fetches and MCP tools need a hook, which they lack."
              : "They have no hook, so rules and guards reach only the calls that they ask about in a chat."
          }
        >
          {monitored ? (
            <InForce />
          ) : (
            <span className="decided">
              <ShieldOff />
              No gate
            </span>
          )}
        </Setting>
      </div>
    </section>
  );
}

function InForce() {
  return (
    <span className="decided" data-decision="allow">
      <ShieldCheck />
      In force
    </span>
  );
}

/** An agent's settings with what is being typed laid over them. A field is saved, alone, when the person leaves it. */

import { useEffect, useEffectEvent, useState } from "react";
import type { AgentSettings, SettingsChange } from "../../generated/host";
import { useChange, useSettings } from "../context";

type Edit = Extract<
  SettingsChange,
  { type: "agent_args" | "agent_command" | "agent_flags" | "agent_variable" }
>;

const UNSET: AgentSettings = { mode: null, command: null, args: null, env: {}, name: null, flags: {} };

function withEdit(own: AgentSettings, edit: Edit): AgentSettings {
  switch (edit.type) {
    case "agent_args":
      return { ...own, args: edit.args };
    case "agent_command":
      return { ...own, command: edit.command };
    case "agent_flags":
      return { ...own, flags: { ...own.flags, [edit.mode]: edit.flags ?? undefined } };
    case "agent_variable":
      return { ...own, env: { ...own.env, [edit.name]: edit.value ?? "" } };
  }
}

const fieldOf = (edit: Edit) =>
  `${edit.type} ${"mode" in edit ? edit.mode : "name" in edit ? edit.name : ""}`;

export function useEdits(agent: string) {
  const saved = useSettings();
  const change = useChange();
  const [edits, setEdits] = useState<Edit[]>([]);
  const own = edits.reduce(withEdit, saved.agents[agent] ?? UNSET);

  /** What the host refuses stays in its field. */
  async function commit() {
    if (edits.length > 0 && (await change(...edits)))
      setEdits((now) => now.filter((edit) => !edits.includes(edit)));
  }

  // A shortcut can close the page with the focus still in a field.
  const commitOnLeaving = useEffectEvent(commit);
  useEffect(() => () => void commitOnLeaving(), []);

  return {
    own,
    settings: { ...saved, agents: { ...saved.agents, [agent]: own } },
    edit: (edit: Edit) =>
      setEdits((now) => [...now.filter((other) => fieldOf(other) !== fieldOf(edit)), edit]),
    commit,
  };
}

/**
 * An agent's settings with what is being typed laid over them. A field is saved, alone, when the person leaves it.
 * An edit that was refused, or is left from an earlier visit, is saved only on request, and gives way to a value
 * that has been saved since.
 */

import { useEffect, useEffectEvent, useState } from "react";
import type { AgentSettings, SettingsChange } from "../../generated/host";
import { useKeptInMemory, useKept } from "../../pending/hooks";
import { useChange, useSettings } from "../context";

type Edit = Extract<
  SettingsChange,
  { type: "agent_acp" | "agent_args" | "agent_command" | "agent_flags" | "agent_variable" }
>;

const UNSET: AgentSettings = { mode: null, command: null, args: null, env: {}, name: null, flags: {} };

function withEdit(own: AgentSettings, edit: Edit): AgentSettings {
  switch (edit.type) {
    case "agent_acp":
      return { ...own, acp: edit.command ?? undefined };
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

function valueIn(own: AgentSettings, edit: Edit) {
  switch (edit.type) {
    case "agent_acp":
      return own.acp ?? null;
    case "agent_args":
      return own.args;
    case "agent_command":
      return own.command;
    case "agent_flags":
      return own.flags[edit.mode] ?? null;
    case "agent_variable":
      return own.env[edit.name] ?? null;
  }
}

interface Unsaved {
  edit: Edit;
  /** The field's saved value when it was typed in. */
  over: string | null;
}

/** Variables hold keys, and so are not stored on the device. */
function useUnsaved(agent: string) {
  const [kept, setKept] = useKept<Unsaved[]>(`edits ${agent}`, []);
  const [held, setHeld] = useKeptInMemory<Unsaved[]>(`edits ${agent}`, []);
  const isVariable = ({ edit }: Unsaved) => edit.type === "agent_variable";
  function change(next: (now: Unsaved[]) => Unsaved[]) {
    setKept((now) => next(now).filter((it) => !isVariable(it)));
    setHeld((now) => next(now).filter(isVariable));
  }
  return [[...kept, ...held], change] as const;
}

export function useEdits(agent: string) {
  const settings = useSettings();
  const saved = settings.agents[agent] ?? UNSET;
  const change = useChange();
  const [unsaved, setUnsaved] = useUnsaved(agent);
  /** The fields that have been typed in here, and not refused since. */
  const [typing, setTyping] = useState<string[]>([]);
  const isTyping = (edit: Edit) => typing.includes(fieldOf(edit));
  const edits = unsaved
    .filter(({ edit, over }) => isTyping(edit) || over === valueIn(saved, edit))
    .map(({ edit }) => edit);
  const own = edits.reduce(withEdit, saved);
  const left = edits.filter((edit) => !isTyping(edit));

  function drop(gone: Edit[]) {
    const texts = gone.map((edit) => JSON.stringify(edit));
    setUnsaved((now) => now.filter(({ edit }) => !texts.includes(JSON.stringify(edit))));
  }

  async function save(these: Edit[]) {
    if (these.length === 0) return;
    if (await change(...these)) drop(these);
    else setTyping((now) => now.filter((field) => !these.map(fieldOf).includes(field)));
  }
  const commit = () => save(edits.filter(isTyping));

  // A shortcut can close the page with the focus still in a field.
  const commitOnLeaving = useEffectEvent(commit);
  useEffect(() => () => void commitOnLeaving(), []);

  function edit(edit: Edit) {
    const field = fieldOf(edit);
    setTyping((now) => (now.includes(field) ? now : [...now, field]));
    setUnsaved((now) => [
      ...now.filter((it) => fieldOf(it.edit) !== field),
      { edit, over: valueIn(saved, edit) },
    ]);
  }

  return {
    own,
    settings: { ...settings, agents: { ...settings.agents, [agent]: own } },
    edit,
    commit,
    left: left.length > 0 ? { save: () => save(left), discard: () => drop(left) } : undefined,
  };
}

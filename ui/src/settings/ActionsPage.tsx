/** Saved actions: named prompts that the new-session view offers. */

import { Pencil, Plus, Trash2, Zap } from "lucide-react";
import { useState } from "react";
import { useApp } from "../app/context";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { Confirm } from "../kit/Modal";
import { useKept } from "../pending/hooks";
import { ActionForm, type NamedAction } from "./ActionForm";
import { useChange, useSettings } from "./context";
import { Setting } from "./Setting";

export function ActionsPage() {
  const { actions } = useSettings();
  const agents = useApp((state) => state.agents);
  const change = useChange();
  /** The name is `null` for an action that is not saved yet. */
  const [open, setOpen] = useKept<{ name?: string | null; typed?: NamedAction }>("action.form", {});
  // If the action being edited is removed elsewhere, its form stays open as a new action.
  const editing = open.name && !Object.hasOwn(actions, open.name) ? null : open.name;
  const setEditing = (name: string | null) => setOpen({ name });
  const [removing, setRemoving] = useState<string>();
  const form = {
    typed: open.typed,
    onChange: (typed: NamedAction) => setOpen({ ...open, typed }),
    onClose: () => setOpen({}),
  };
  return (
    <>
      <div className="settings-heading">
        <p className="muted">Prompts that you use often, offered whenever you start a session.</p>
        <button className="button" disabled={editing !== undefined} onClick={() => setEditing(null)}>
          <Plus />
          New action
        </button>
      </div>
      <div className="card rows">
        {editing === null && <ActionForm {...form} />}
        {Object.entries(actions).map(([name, action]) =>
          name === editing ? (
            <ActionForm key={name} saved={{ name, ...action }} {...form} />
          ) : (
            <Setting
              key={name}
              name={name}
              text={<span className="action-prompt truncate">{action.prompt}</span>}
            >
              <span className="setting-tools">
                <span className="tag">
                  {agents.find(({ info }) => info.id === action.agent)?.info.name ?? action.agent}
                </span>
                <IconButton
                  icon={Pencil}
                  label={`Edit ${name}`}
                  disabled={editing !== undefined}
                  onClick={() => setEditing(name)}
                />
                <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(name)} />
              </span>
            </Setting>
          ),
        )}
        {editing !== null && Object.keys(actions).length === 0 && (
          <Empty
            icon={Zap}
            title="No saved actions"
            text="Save a prompt such as “Fix the failing checks”, with the agent and arguments that suit it."
          />
        )}
      </div>
      {removing !== undefined && (
        <Confirm
          title={`Remove “${removing}”?`}
          action="Remove"
          danger
          onConfirm={() => change({ type: "action", name: removing, action: null })}
          onClose={() => setRemoving(undefined)}
        >
          Its prompt and arguments are deleted. Sessions that it started are kept.
        </Confirm>
      )}
    </>
  );
}

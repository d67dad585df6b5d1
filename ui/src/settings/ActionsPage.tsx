/** Saved actions: named prompts that the new-session view offers. */

import { Pencil, Plus, Trash2, Zap } from "lucide-react";
import { useState } from "react";
import { useApp } from "../app/context";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { Confirm } from "../kit/Modal";
import { ActionForm } from "./ActionForm";
import { useChange, useSettings } from "./context";
import { Setting } from "./Setting";

export function ActionsPage() {
  const { actions } = useSettings();
  const agents = useApp((state) => state.agents);
  const change = useChange();
  /** `null` for an action that is not saved yet. */
  const [editing, setEditing] = useState<string | null>();
  const [removing, setRemoving] = useState<string>();
  const close = () => setEditing(undefined);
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
        {editing === null && <ActionForm onClose={close} />}
        {Object.entries(actions).map(([name, action]) =>
          name === editing ? (
            <ActionForm key={name} saved={{ name, ...action }} onClose={close} />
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

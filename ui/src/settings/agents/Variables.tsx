/** An agent's environment. Values often hold keys, so each is masked until the person asks to see it. */

import { Eye, EyeOff, Plus, X } from "lucide-react";
import { useState, type ComponentProps } from "react";
import type { LaunchProblem } from "../../generated/host";
import { Form } from "../../kit/Form";
import { IconButton } from "../../kit/IconButton";
import { Confirm } from "../../kit/Modal";
import { useKeptInMemory } from "../../pending/hooks";
import { controlId, useChange } from "../context";

interface Props {
  agent: string;
  env: Record<string, string>;
  problem?: LaunchProblem;
  onEdit(name: string, value: string): void;
  onCommit(): void;
}

export function Variables({ agent, env, problem, onEdit, onCommit }: Props) {
  const change = useChange();
  const [added, setAdded] = useKeptInMemory<{ name: string; value: string } | undefined>(
    `variable ${agent}`,
    undefined,
  );
  const [replacing, setReplacing] = useState(false);
  const [removing, setRemoving] = useState<string>();
  const set = (name: string, value: string | null) => change({ type: "agent_variable", agent, name, value });
  async function add() {
    if (added && (await set(added.name.trim(), added.value))) setAdded(undefined);
  }
  return (
    <div
      id={controlId("env", agent)}
      className="variables"
      role="group"
      aria-label="Environment"
      tabIndex={-1}
    >
      {Object.entries(env).map(([name, value]) => (
        <div key={name} className="variable">
          <code className="truncate" title={name}>
            {name}
          </code>
          <Masked
            aria-label={`Value of ${name}`}
            value={value}
            onChange={({ target }) => onEdit(name, target.value)}
            onBlur={onCommit}
            onKeyDown={({ key }) => key === "Enter" && onCommit()}
          />
          <IconButton icon={X} label={`Remove ${name}`} onClick={() => setRemoving(name)} />
        </div>
      ))}
      {added ? (
        <Form
          className="variable"
          onKeyDown={({ key }) => key === "Escape" && setAdded(undefined)}
          onSubmit={() => (Object.hasOwn(env, added.name.trim()) ? setReplacing(true) : add())}
        >
          <input
            className="input mono"
            aria-label="Variable name"
            placeholder="NAME"
            autoFocus
            spellCheck={false}
            value={added.name}
            onChange={({ target }) => setAdded({ ...added, name: target.value })}
          />
          <Masked
            aria-label="Variable value"
            placeholder="value"
            value={added.value}
            onChange={({ target }) => setAdded({ ...added, value: target.value })}
          />
          <button className="button" disabled={!added.name.trim()}>
            Add
          </button>
        </Form>
      ) : (
        <button className="button quiet" onClick={() => setAdded({ name: "", value: "" })}>
          <Plus />
          Add a variable
        </button>
      )}
      {replacing && (
        <Confirm
          title={`Replace ${added?.name.trim()}?`}
          action="Replace"
          danger
          onConfirm={add}
          onClose={() => setReplacing(false)}
        >
          This variable already has a value, which is lost if you replace it.
        </Confirm>
      )}
      {removing !== undefined && (
        <Confirm
          title={`Remove ${removing}?`}
          action="Remove"
          danger
          onConfirm={() => set(removing, null)}
          onClose={() => setRemoving(undefined)}
        >
          Its value is deleted from your settings.
        </Confirm>
      )}
      {problem && <p className="field-error">{problem.message}</p>}
    </div>
  );
}

function Masked(props: ComponentProps<"input">) {
  const [shown, setShown] = useState(false);
  return (
    <span className="masked">
      <input
        className="input mono"
        type={shown ? "text" : "password"}
        autoComplete="off"
        spellCheck={false}
        {...props}
      />
      <IconButton
        icon={shown ? EyeOff : Eye}
        label={shown ? "Hide value" : "Show value"}
        onClick={() => setShown(!shown)}
      />
    </span>
  );
}

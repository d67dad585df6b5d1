import { useState } from "react";
import { useApp, useReins } from "../../app/context";
import { SHELL } from "../../generated/host";
import { toHostError } from "../../host/errors";
import { Modal } from "../../kit/Modal";
import { useShared } from "../context";
import { Labelled } from "../Setting";

/** The name as it is typed after `reins term`. */
const idOf = (name: string) =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? "";

export function NewAgent({ onClose }: { onClose(): void }) {
  const { host } = useReins();
  const { openRow } = useShared();
  const [name, setName] = useState("");
  const [command, setCommand] = useState("");
  const [attempt, setAttempt] = useState<{ busy?: boolean; error?: string }>({});
  const agent = idOf(name);
  const taken = useApp((state) => agent === SHELL || state.agents.some(({ info }) => info.id === agent));
  const error = taken && !attempt.busy ? "An agent already has this name." : attempt.error;

  async function add() {
    setAttempt({ busy: true });
    try {
      await host.call("change_settings", {
        changes: [
          { type: "agent_name", agent, name: name.trim() },
          { type: "agent_command", agent, command },
        ],
      });
      openRow(agent, true);
      onClose();
    } catch (thrown) {
      setAttempt({ error: toHostError(thrown).message });
    }
  }

  return (
    <Modal title="Add an agent" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void add();
        }}
      >
        <Labelled name="Name">
          <input
            className="input"
            aria-label="Name"
            data-autofocus
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Labelled>
        <Labelled name="Command">
          <input
            className="input mono"
            aria-label="Command"
            spellCheck={false}
            autoCapitalize="off"
            value={command}
            onChange={({ target }) => setCommand(target.value)}
          />
        </Labelled>
        <p className="muted">It runs as typed, and shows as Custom until you give it flags for its modes.</p>
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
        <footer>
          <button className="button primary" disabled={!agent || taken || !command.trim() || attempt.busy}>
            Add
          </button>
        </footer>
      </form>
    </Modal>
  );
}

import { useApp, useReins } from "../../app/context";
import { SHELL } from "../../generated/host";
import { Form, Refusal, useAttempt } from "../../kit/Form";
import { Modal } from "../../kit/Modal";
import { useKept } from "../../pending/hooks";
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
  const [name, setName] = useKept<string>("agent.name", "");
  const [command, setCommand] = useKept<string>("agent.command", "");
  const [acp, setAcp] = useKept<string>("agent.acp", "");
  const { busy, error: refusal, attempt } = useAttempt();
  const agent = idOf(name);
  const taken = useApp((state) => agent === SHELL || state.agents.some(({ info }) => info.id === agent));
  const error = taken && !busy ? { message: "An agent already has this name." } : refusal;

  async function add() {
    await host.call("change_settings", {
      changes: [
        { type: "agent_name", agent, name: name.trim() },
        { type: "agent_command", agent, command: command.trim() ? command : null },
        { type: "agent_acp", agent, command: acp.trim() ? acp : null },
      ],
    });
    openRow(agent);
    onClose();
    setName("");
    setCommand("");
    setAcp("");
  }

  return (
    <Modal title="Add an agent" onClose={onClose}>
      <Form onSubmit={() => attempt(add)}>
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
        <Labelled name="For chats">
          <input
            className="input mono"
            aria-label="For chats"
            spellCheck={false}
            autoCapitalize="off"
            value={acp}
            onChange={({ target }) => setAcp(target.value)}
          />
        </Labelled>
        <p className="muted">
          Give either or both. A terminal runs the first as typed. A chat runs the second, which must speak
          the Agent Client Protocol.
        </p>
        <Refusal error={error} />
        <footer>
          <button className="button primary" disabled={!agent || taken || !(command + acp).trim() || busy}>
            Add
          </button>
        </footer>
      </Form>
    </Modal>
  );
}

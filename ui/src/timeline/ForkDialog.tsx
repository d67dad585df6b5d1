import "./timeline.css";
import { Bot } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { Before, Session } from "../generated/host";
import { Form, Refusal, useAttempt } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Segmented } from "../kit/Segmented";

const PLACES = [
  { value: false, label: "This folder" },
  { value: true, label: "New task" },
];

interface Props {
  session: Session;
  /** Absent for all of the chat. */
  before?: Before;
  onClose(): void;
}

export function ForkDialog({ session, before, onClose }: Props) {
  const { host, show } = useReins();
  const agents = useApp((state) => state.agents);
  const [own_task, setOwnTask] = useState(false);
  const { busy, error, attempt } = useAttempt();
  const usable = agents.filter(({ info, presence }) => info.chat && presence.type !== "missing");
  // The same agent would be at the same limit.
  const other = usable.find(({ info }) => session.error?.code === "usage_limit" && info.id !== session.agent);
  const [agent, setAgent] = useState(other?.info.id ?? session.agent);
  const handsOver = agent !== session.agent;

  async function fork() {
    const { id } = await host.call("fork_session", { session: session.id, before, agent, own_task });
    onClose();
    show({ type: "session", id });
  }

  return (
    <Modal title={before ? "Fork from before this message" : "Fork or hand over"} onClose={onClose}>
      <Form className="fork-form" onSubmit={() => busy || attempt(fork)}>
        <Segmented
          label="Agent"
          value={agent}
          options={usable.map(({ info }) => ({ value: info.id, label: info.name, icon: Bot }))}
          onPick={setAgent}
        />
        <Segmented label="Where it works" value={own_task} options={PLACES} onPick={setOwnTask} />
        <p className="muted">
          {handsOver
            ? "The new agent is given the transcript, with tool results. Its mode is no looser than this chat's. "
            : "The new chat has this one's conversation and mode. "}
          {own_task
            ? `The task gets the files as they ${before ? "were then" : "are now"}.`
            : "Both chats work on the same files, as they are now."}
        </p>
        <Refusal error={error} />
        <footer>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" disabled={busy}>
            {handsOver ? "Hand over" : "Fork"}
          </button>
        </footer>
      </Form>
    </Modal>
  );
}

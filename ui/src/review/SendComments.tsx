import { SendHorizontal } from "lucide-react";
import { useApp } from "../app/context";
import type { Task } from "../generated/host";
import { CopyButton } from "../kit/Copy";
import { Picker } from "../kit/Menu";
import type { Work } from "../pending/hooks";
import { titleOf } from "../session/describe";
import { count } from "../tasks/words";
import { toMessage } from "./comments";
import type { Comments } from "./useComments";
import { useRecipient } from "./useRecipient";

interface Props {
  folder: string;
  task?: Task;
  comments: Comments;
  work: Work;
}

/** Sends all comments as one message. They stay until the host has taken it. */
export function SendComments({ folder, task, comments, work }: Props) {
  const { sessions, session, choose, address } = useRecipient(folder, task);
  const agents = useApp((state) => state.agents);
  const written = comments.all.filter(({ text }) => text.trim());
  if (written.length === 0) return null;
  const nameOf = (agent: string) => agents.find(({ info }) => info.id === agent)?.info.name ?? agent;

  const send = () =>
    work.run("Sending", async () => {
      void work.send({
        type: "tell",
        to: address(),
        text: toMessage(written),
        done: `Sent ${count(written.length, "comment")}.`,
        clears: { key: comments.key, ids: written.map(({ id }) => id) },
      });
      return undefined;
    });

  return (
    <div className="review-actions">
      {session && sessions.length > 1 ? (
        <Picker
          label="Send to"
          value={session.id}
          options={sessions.map((it) => ({
            value: it.id,
            label: titleOf(it),
            description: `${nameOf(it.agent)} ${it.surface}`,
          }))}
          onPick={choose}
        />
      ) : (
        <span className="muted truncate">For {session ? nameOf(session.agent) : "a new chat"}</span>
      )}
      <span className="push-right" />
      <CopyButton text={toMessage(written)} label="Copy comments" />
      <button type="button" className="button primary" disabled={!!work.doing} onClick={send}>
        <SendHorizontal />
        Send {count(written.length, "comment")}
      </button>
    </div>
  );
}

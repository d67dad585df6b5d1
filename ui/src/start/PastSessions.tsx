/** The sessions that agents have had in a project outside Reins. One that is picked opens as a chat. */

import "../search/search.css";
import { History } from "lucide-react";
import { useState } from "react";
import { useAgentName, withAccount } from "../agents/useAgent";
import { useLink, useReins } from "../app/context";
import type { PastSession } from "../generated/host";
import { DISCONNECTED } from "../host/errors";
import { useCall } from "../host/useCall";
import { splitPath } from "../kit/paths";
import { Finder } from "../palette/Finder";
import { counted } from "../timeline/describe";

const MOST_SHOWN = 50;

export function PastSessions({ folder }: { folder: string }) {
  const { host, show, work } = useReins();
  const online = useLink((link) => link.status === "online");
  const [query, setQuery] = useState("");
  // A search reads every file, so the next begins only when the last has ended.
  const [words, setWords] = useState("");
  const { value, error, fresh } = useCall("list_past_sessions", { folder, words });
  if (fresh && words !== query.trim()) setWords(query.trim());

  const open = ({ agent, id, title }: PastSession) =>
    work.run({ key: `past ${id}`, about: title }, "Opening", async () => {
      const chat = await host.call("open_past_session", { folder, agent, id });
      return void show({ type: "session", id: chat.id });
    });

  function note() {
    if (!online) return DISCONNECTED.message;
    if (!value) return error?.message ?? "Reading the agents' history…";
    const { sessions, skipped, problems } = value;
    const notes = [
      sessions.length === 0 &&
        (words ? "No past session holds those words." : "No agent has worked here outside Reins."),
      sessions.length > MOST_SHOWN &&
        `These are the newest ${MOST_SHOWN} of ${sessions.length.toLocaleString()}.`,
      skipped > 0 && `Skipped ${counted(skipped, "damaged or unknown file")}.`,
      ...problems,
    ];
    return notes.filter(Boolean).join(" ") || undefined;
  }

  return (
    <Finder
      label="Search past sessions"
      placeholder="Search past sessions"
      query={query}
      onQuery={setQuery}
      stale={!fresh}
      note={note()}
      choices={(value?.sessions ?? [])
        .slice(0, MOST_SHOWN)
        .map((past) => ({ row: <Row past={past} />, run: () => void open(past) }))}
    />
  );
}

function Row({ past: { agent, account, folder, title, updated } }: { past: PastSession }) {
  const when = new Date(updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <>
      <History />
      <span className="hit">
        <span className="truncate">{title}</span>
        <span className="finder-context truncate">
          {withAccount(useAgentName(agent), account)} · {splitPath(folder)[1]} · {when}
        </span>
      </span>
    </>
  );
}

/** Searches every chat as the person types. A hit opens its chat at that item. */

import "./search.css";
import { Bot, User, Wrench, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { useAgentName } from "../agents/useAgent";
import { useApp, useLink, useReins } from "../app/context";
import type { Author, Hit } from "../generated/host";
import { DISCONNECTED } from "../host/errors";
import { useCall } from "../host/useCall";
import { projectName } from "../kit/paths";
import { Finder } from "../palette/Finder";
import { titleOf, useSession } from "../session/describe";

const MOST_HITS = 50;

const AUTHORS: Record<Author, { icon: LucideIcon; label?: string }> = {
  person: { icon: User, label: "You" },
  agent: { icon: Bot },
  tool: { icon: Wrench, label: "Tool" },
};

export function Search({ initial }: { initial: string }) {
  const { show } = useReins();
  const online = useLink((link) => link.status === "online");
  const [query, setQuery] = useState(initial);
  const typed = query.trim();
  const {
    value: hits,
    error,
    fresh,
  } = useCall("search_chats", typed ? { query: typed, limit: MOST_HITS } : null);

  function note() {
    if (!online) return DISCONNECTED.message;
    if (!typed) return "Finds words in messages, commands, edits and their output.";
    if (!hits) return error?.message ?? "Searching…";
    if (hits.length === MOST_HITS)
      return `These are the newest ${MOST_HITS}. Add a word to narrow them down.`;
    return hits.length === 0 ? "No chat holds those words." : undefined;
  }

  return (
    <Finder
      label="Search all chats"
      placeholder="Search all chats"
      query={query}
      onQuery={setQuery}
      stale={!fresh}
      note={note()}
      choices={(hits ?? []).map((hit) => ({
        row: <HitRow hit={hit} />,
        run: () => show({ type: "session", id: hit.session, position: hit.position }),
      }))}
    />
  );
}

function HitRow({ hit: { session: id, author, excerpt } }: { hit: Hit }) {
  const session = useSession(id);
  const task = useApp((state) => state.tasks.find(({ id }) => id === session?.task));
  const agent = useAgentName(session?.agent ?? "");
  const { icon: Icon, label = agent } = AUTHORS[author];
  const project = useApp(({ projects }) => projectName(projects, session?.project ?? ""));
  const where = session && [project, task?.name, titleOf(session)].filter(Boolean);
  return (
    <>
      <Icon />
      <span className="hit">
        <span className="truncate">
          {excerpt.before}
          <mark>{excerpt.found}</mark>
          {excerpt.after}
        </span>
        <span className="finder-context truncate">
          {label} · {where?.join(" › ")}
        </span>
      </span>
    </>
  );
}

/** The command palette: the commands and actions on offer here, and every host's sessions, tasks and projects. */

import { ChevronRight, Folder, GitBranch, Server, TextSearch } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ShortcutKeys } from "../app/ShortcutKeys";
import { shortcutsOf, COMMAND_IDS, COMMANDS } from "../app/commands";
import { useReins, useLocalSettings, type Reins } from "../app/context";
import { NEW_CHAT } from "../app/view";
import { useHosts } from "../hosts/context";
import { projectName } from "../kit/paths";
import { describeStatus, titleOf } from "../session/describe";
import { StatusIcon, Unread } from "../session/Status";
import { offeredActions } from "./actions";
import { Finder } from "./Finder";
import { rank } from "./rank";

const MOST_SHOWN = 50;
/** How many sessions come before the commands while nothing is typed. */
const RECENT = 5;

interface PaletteItem {
  icon: ReactNode;
  name: string;
  context?: string;
  end: ReactNode;
  run(): void;
}

export function Palette() {
  const { view, handlers, perform } = useReins();
  const keys = useLocalSettings((localSettings) => localSettings.keys);
  const hosts = useHosts(({ all }) => all);
  const [query, setQuery] = useState("");
  // As of the moment that it opened, so that no row moves under the person's finger.
  const [listed] = useState(() => hosts.map(entriesOf));
  const [offered] = useState(() => [...offeredActions]);
  const typed = query.trim();

  const commands = COMMAND_IDS.filter((id) => id !== "palette" && handlers.has(id)).map(
    (id): PaletteItem => ({
      icon: <ChevronRight />,
      name: COMMANDS[id].label,
      end: <ShortcutKeys shortcuts={shortcutsOf(id, keys)} />,
      run: () => perform(id),
    }),
  );
  const actions = offered.flatMap(({ about, actions }) =>
    actions.map(({ icon: Icon, label, run }): PaletteItem => ({
      icon: <Icon />,
      name: label,
      context: about,
      end: null,
      run,
    })),
  );
  const sessions = listed.flatMap(({ sessions }) => sessions).sort((a, b) => b.updated - a.updated);
  const places = listed.flatMap(({ places }) => places);
  const search: PaletteItem = {
    icon: <TextSearch />,
    name: `Search all chats for “${typed}”`,
    end: null,
    run: () => view.setState({ dialog: { type: "search", query: typed } }),
  };

  const entries = typed
    ? [...best([...commands, ...places, ...sessions, ...actions], typed), search]
    : [...sessions.slice(0, RECENT), ...commands];
  return (
    <Finder
      label="Command palette"
      placeholder="Type a command, session, task or project"
      query={query}
      onQuery={setQuery}
      choices={entries.map(({ icon, name, context, end, run }) => ({
        run,
        row: (
          <>
            {icon}
            <span className="truncate">{name}</span>
            <span className="finder-context truncate">{context}</span>
            <span className="finder-end">{end}</span>
          </>
        ),
      }))}
    />
  );
}

function entriesOf({ app, show, name: host }: Reins) {
  const listed = app.getState() ?? { tasks: [], sessions: [], projects: [], agents: [] };
  const within = (...parts: (string | undefined)[]) => [host, ...parts].filter(Boolean).join(" › ");
  const tasks = new Map(
    listed.tasks.filter(({ state }) => state !== "removed").map((task) => [task.id, task]),
  );
  const agents = new Map(listed.agents.map(({ info }) => [info.id, info.name]));
  const sessions = listed.sessions
    .filter(({ task }) => !task || tasks.has(task))
    .map((session) => ({
      updated: session.updated,
      icon: <StatusIcon session={session} />,
      name: titleOf(session),
      context: within(
        projectName(listed.projects, session.project),
        tasks.get(session.task ?? "")?.name,
        agents.get(session.agent),
      ),
      end: (
        <>
          {session.unread && <Unread />}
          {describeStatus(session).label}
        </>
      ),
      run: () => show({ type: "session", id: session.id }),
    }));
  const places: PaletteItem[] = [
    ...[...tasks.values()].map(({ id, name, project, branch }) => ({
      icon: <GitBranch />,
      name,
      context: within(projectName(listed.projects, project), branch),
      end: "Task",
      run: () => show({ type: "space", id }),
    })),
    ...listed.projects.map(({ name, path }) => ({
      icon: <Folder />,
      name,
      context: within(),
      end: "Project",
      run: () => show({ type: "space", id: path }),
    })),
  ];
  if (host !== undefined)
    places.push({ icon: <Server />, name: host, end: "Host", run: () => show(NEW_CHAT) });
  return { sessions, places };
}

function best(entries: PaletteItem[], query: string) {
  return entries
    .map((entry) => ({ entry, score: rank(query, entry.name, entry.context) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SHOWN)
    .map(({ entry }) => entry);
}

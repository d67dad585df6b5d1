/** The sidebar beside the chosen screen, and the shortcuts that work everywhere. */

import { useNextRequest } from "../inbox/hooks";
import { useNotifications } from "../inbox/notifications";
import { Boundary } from "../kit/Boundary";
import { lazyView } from "../kit/lazy";
import { SessionScreen } from "../session/SessionScreen";
import { Sidebar } from "../sidebar/Sidebar";
import { StartScreen } from "../start/StartScreen";
import { useApp, useReins, useView } from "./context";
import { useShortcut } from "./shortcuts";
import { ShortcutsDialog } from "./ShortcutsDialog";
import type { SessionKind } from "./view";

const Inbox = lazyView(async () => (await import("../inbox/Inbox")).Inbox);
const Log = lazyView(async () => (await import("../log/Log")).Log);
const Settings = lazyView(async () => (await import("../settings/Settings")).Settings);

export function Workspace() {
  const { show, view, app } = useReins();
  const screen = useView((view) => view.screen);
  const listOpen = useView((view) => view.listOpen);
  const session = useApp((state) =>
    screen.type === "session" ? state.sessions.find(({ id }) => id === screen.id) : undefined,
  );

  const start = (kind: SessionKind) =>
    show({ type: "start", kind, folder: screen.type === "start" ? screen.folder : session?.folder });

  function step(by: number) {
    const { projects = [], sessions = [] } = app.getState() ?? {};
    const listed = projects.flatMap(({ path }) => sessions.filter(({ folder }) => folder === path));
    const index = session ? listed.indexOf(session) + by : Math.min(by, 0);
    const next = listed.at(index % listed.length);
    if (next) show({ type: "session", id: next.id });
  }

  useShortcut("chat", () => start("chat"));
  useShortcut("terminal", () => start("terminal"));
  useShortcut("shell", () => start("shell"));
  useShortcut("next", () => step(1));
  useShortcut("previous", () => step(-1));
  useShortcut("request", useNextRequest());
  useShortcut("settings", () => show({ type: "settings", page: "agents" }));
  useShortcut("help", () => view.setState({ shortcutsOpen: true }));
  useNotifications();

  return (
    <div className="workspace" data-list-open={listOpen}>
      <Sidebar onStart={start} />
      <main className="screen">
        <Boundary key={session?.id ?? screen.type}>
          {screen.type === "settings" ? (
            <Settings page={screen.page} />
          ) : screen.type === "inbox" ? (
            <Inbox />
          ) : screen.type === "log" ? (
            <Log />
          ) : session ? (
            <SessionScreen session={session} />
          ) : (
            <StartScreen {...(screen.type === "start" ? screen : { kind: "chat" })} />
          )}
        </Boundary>
      </main>
      <ShortcutsDialog />
    </div>
  );
}

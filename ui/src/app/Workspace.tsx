/** The sidebar beside the chosen screen, and the dialogs that open over them. */

import { useStore } from "zustand";
import { GoToFile } from "../files/GoToFile";
import { EachHost, useHosts } from "../hosts/context";
import { Unanswered } from "../hosts/HostState";
import { useNotifications } from "../inbox/notifications";
import { usePullRequests } from "../pulls/usePullRequests";
import { Boundary } from "../kit/Boundary";
import { lazyView } from "../kit/lazy";
import { Palette } from "../palette/Palette";
import { Navigation } from "../phone/Navigation";
import { Search } from "../search/Search";
import { PastSessions } from "../start/PastSessions";
import "../session/session.css";
import { Sidebar } from "../sidebar/Sidebar";
import { StartScreen } from "../start/StartScreen";
import { useKeyboard } from "./commands";
import { ReinsContext, useReins, useView } from "./context";
import { useNarrow } from "./media";
import { useWindowCommands } from "./useWindowCommands";
import type { Screen } from "./view";

const Inbox = lazyView(async () => (await import("../inbox/Inbox")).Inbox);
const Log = lazyView(async () => (await import("../log/Log")).Log);
const Settings = lazyView(async () => (await import("../settings/Settings")).Settings);
const Space = lazyView(async () => (await import("../session/Space")).Space);
const ShortcutsDialog = lazyView(async () => (await import("./ShortcutsDialog")).ShortcutsDialog);

/** Commands act on the host in front, or on the window's own while that one has yet to answer. */
export function Workspace() {
  const own = useReins();
  const active = useHosts(({ active }) => active);
  const known = useStore(active.app, (state) => state !== null);
  return (
    <ReinsContext value={known ? active : own}>
      <Columns />
      <EachHost>
        <Notifications />
      </EachHost>
    </ReinsContext>
  );
}

function Notifications() {
  useNotifications();
  usePullRequests();
  return null;
}

function Columns() {
  const narrow = useNarrow();
  const active = useHosts(({ active }) => active);
  const listed = useView((view) => (narrow ? view.cover === "list" : !view.sidebarHidden));
  const chooser = useWindowCommands();
  useKeyboard();

  return (
    <div className="workspace">
      {listed && <Sidebar />}
      <main className="screen" hidden={narrow && listed}>
        <ReinsContext key={active.name} value={active}>
          <HostScreen />
        </ReinsContext>
      </main>
      {narrow && <Navigation />}
      <Dialog />
      {chooser}
    </div>
  );
}

function HostScreen() {
  const { app, platform } = useReins();
  const known = useStore(app, (state) => state !== null);
  const screen = useView((view) => view.screen);
  if (platform.remote && !known) return <Unanswered remote={platform.remote} />;
  return (
    <Boundary key={screen.type === "space" ? screen.id : screen.type}>
      <Shown screen={screen} />
    </Boundary>
  );
}

function Shown({ screen }: { screen: Screen }) {
  switch (screen.type) {
    case "start":
      return <StartScreen {...screen} />;
    case "space":
      return <Space id={screen.id} />;
    case "inbox":
      return <Inbox />;
    case "log":
      return <Log />;
    case "settings":
      return <Settings page={screen.page} />;
  }
}

/** The palette and the searches are not loaded late, or the first keys typed into them would land elsewhere. */
function Dialog() {
  const dialog = useView((view) => view.dialog);
  if (dialog?.type === "past") return <PastSessions folder={dialog.folder} />;
  if (dialog?.type === "file") return <GoToFile space={dialog.space} folder={dialog.folder} />;
  if (dialog?.type === "search") return <Search initial={dialog.query} />;
  return dialog && (dialog.type === "palette" ? <Palette /> : <ShortcutsDialog />);
}

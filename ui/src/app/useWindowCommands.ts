import { useCan } from "../host/useCan";
import { useNextRequest } from "../inbox/hooks";
import { outline } from "../sidebar/outline";
import { useFolderChooser } from "../start/useFolderChooser";
import { useCommand } from "./commands";
import { useReins } from "./context";
import { around } from "./layout";
import { useNarrow } from "./media";
import { sessionInFocus, type SessionKind } from "./view";

/** Handles the commands that work on every screen, and gives the dialog that one of them opens. */
export function useWindowCommands() {
  const { show, view, app, platform, setLocalSetting, report } = useReins();
  const narrow = useNarrow();
  const starts = useCan("create_session");
  const chooser = useFolderChooser((folder) => show({ type: "start", kind: "chat", folder }));

  function start(kind: SessionKind) {
    const { screen } = view.getState();
    const space = screen.type === "space" ? screen.id : undefined;
    const project = app.getState()?.tasks.find(({ id }) => id === space)?.project ?? space;
    show({ type: "start", kind, folder: screen.type === "start" ? screen.folder : project });
  }

  function step(by: number) {
    const state = app.getState();
    const entries = state ? outline(state).flatMap(({ entries }) => entries) : [];
    const listed = entries.flatMap(({ rows }) => rows.map(({ session }) => session.id));
    const id = around(listed, sessionInFocus(view.getState()), by);
    if (id) show({ type: "session", id });
  }

  useCommand("palette", () =>
    view.setState(({ dialog }) => ({ dialog: dialog?.type === "palette" ? undefined : { type: "palette" } })),
  );
  useCommand("search", () => view.setState({ dialog: { type: "search", query: "" } }));
  useCommand("help", () => view.setState({ dialog: { type: "shortcuts" } }));
  useCommand("chat", () => start("chat"), { offered: starts });
  useCommand("terminal", () => start("terminal"), { offered: starts });
  useCommand("shell", () => start("shell"), { offered: starts });
  useCommand("project", chooser.open, { offered: starts });
  useCommand("next", () => step(1));
  useCommand("previous", () => step(-1));
  useCommand("request", useNextRequest());
  useCommand("inbox", () => show({ type: "inbox" }));
  useCommand("log", () => show({ type: "log" }));
  useCommand("settings", () => show({ type: "settings", page: "agents" }));
  useCommand("sidebar", () => view.setState(({ sidebarHidden }) => ({ sidebarHidden: !sidebarHidden })), {
    offered: !narrow,
  });
  useCommand("window", () => platform.openWindow().catch(report), { offered: !narrow });
  useCommand("quit", () => platform.quit?.().catch(report), { offered: platform.quit !== undefined });
  useCommand("theme", () =>
    setLocalSetting("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark"),
  );
  return chooser.dialog;
}

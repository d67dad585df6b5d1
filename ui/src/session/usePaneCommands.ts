import type { RefObject } from "react";
import { useCommand } from "../app/commands";
import { useReins } from "../app/context";
import {
  around,
  closePane,
  focusedPane,
  keepTabs,
  moveTab,
  openTab,
  panesOf,
  split,
  type Layout,
} from "../app/layout";
import { useNarrow } from "../app/media";
import { useCan } from "../host/useCan";
import { useSession } from "./describe";

/** Handles the commands that act on the pane in focus, and on its session. */
export function usePaneCommands(space: string, layout: Layout, frame: RefObject<HTMLElement | null>) {
  const { view, run } = useReins();
  const narrow = useNarrow();
  const controls = useCan("start_session");
  const panes = panesOf(layout);
  const pane = focusedPane(layout);
  const { tabs, active = "" } = pane;
  const session = useSession(active);
  const next = around(panes, pane, 1) ?? pane;
  const divided = !narrow && panes.length > 1;

  const become = (changed: Layout) => view.getState().arrange(space, () => changed, { focus: true });
  const step = (by: number) => become(openTab(layout, around(tabs, active, by) ?? active));
  const inPane = (selector: string) =>
    frame.current?.querySelector<HTMLElement>(`[data-focused=true] ${selector}`);
  const modePicker = () =>
    inPane(".picker.badge") ??
    (session?.task ? null : document.querySelector<HTMLElement>(".title-bar .picker.badge"));

  useCommand("newTab", () => inPane(".new-tab")?.click(), { offered: controls && !narrow });
  useCommand("closeTab", () =>
    become(active ? keepTabs(layout, (tab) => tab !== active) : closePane(layout, pane.id)),
  );
  useCommand("closeOthers", () => become(keepTabs(layout, (tab) => tab === active || !tabs.includes(tab))), {
    offered: tabs.length > 1,
  });
  useCommand("nextTab", () => step(1), { offered: tabs.length > 1 });
  useCommand("previousTab", () => step(-1), { offered: tabs.length > 1 });
  useCommand("splitRight", () => become(split(layout, "right")), { offered: !narrow });
  useCommand("splitDown", () => become(split(layout, "down")), { offered: !narrow });
  useCommand("nextPane", () => become({ ...layout, focus: next.id }), { offered: divided });
  useCommand("moveTab", () => become(moveTab(layout, active, next.id)), {
    offered: divided && active !== "",
  });
  useCommand("mode", () => (modePicker() ?? inPane(".picker.pill"))?.click(), {
    offered: controls && Boolean(session?.mode),
  });
  useCommand("resume", () => run("start_session", { session: active }), {
    offered: controls && session?.running === false,
  });
  useCommand("stop", () => run("stop_session", { session: active }), {
    offered: controls && session?.running === true,
  });
}

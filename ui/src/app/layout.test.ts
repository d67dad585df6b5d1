import { expect, test } from "vitest";
import { shortcutOf, terminalKeeps } from "./keys";
import { closePane, isLayout, keepTabs, moveTab, openTab, panesOf, place, split, withTabs } from "./layout";

test("whatever is done, a session has one tab at most, and panes fill the room with one in focus", () => {
  let seed = 7;
  const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  let layout = withTabs([]);
  for (let step = 0; step < 2000; step++) {
    const [tab, pane] = [pick([..."abcdef"]), pick(panesOf(layout))];
    layout = pick([
      () => openTab(layout, tab),
      () => moveTab(layout, tab, pane.id, pick([...pane.tabs, undefined])),
      () => keepTabs(layout, (other) => other !== tab),
      () => split(layout, pick(["right", "down"])),
      () => closePane(layout, pane.id),
    ])();
    const panes = panesOf(layout);
    const tabs = panes.flatMap(({ tabs }) => tabs);
    const placed = place(layout.root);
    const area = placed.reduce(
      (sum, { node, box }) => sum + ("tabs" in node ? box.width * box.height : 0),
      0,
    );
    expect([
      new Set(tabs).size === tabs.length,
      new Set(placed.map(({ node }) => node.id)).size === placed.length,
      panes.some(({ id }) => id === layout.focus),
      panes.every(({ tabs, active }) => (tabs.length ? tabs.includes(active) : !active)),
      isLayout(JSON.parse(JSON.stringify(layout))),
      area,
    ]).toEqual([true, true, true, true, true, 10_000]);
  }
});

test("closing the tab in view shows the next one", () => {
  const layout = keepTabs(openTab(withTabs([..."abcd"]), "b"), (tab) => tab !== "b");
  expect(panesOf(layout)).toEqual([{ id: 0, tabs: [..."acd"], active: "c" }]);
});

test("a shortcut reads the same on any keyboard layout, and control characters stay with a terminal", () => {
  const ctrl = (key, code, others = {}) => shortcutOf({ key, code, ...others, ctrlKey: true });
  expect([ctrl("k", "KeyV"), ctrl("л", "KeyK"), ctrl("}", "BracketRight", { shiftKey: true })]).toEqual([
    "Ctrl+K",
    "Ctrl+K",
    "Ctrl+Shift+]",
  ]);
  expect([shortcutOf({ key: "k", code: "KeyK" }), ctrl("Control", "ControlLeft")]).toEqual([
    undefined,
    undefined,
  ]);
  const shortcuts = ["Ctrl+K", "Ctrl+[", "Alt+B", "F5", "Ctrl+Shift+V", "Ctrl+Shift+P", "Meta+K", "Ctrl+,"];
  expect(shortcuts.filter(terminalKeeps)).toEqual(shortcuts.slice(0, 5));
});

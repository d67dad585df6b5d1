/** The tabs and splits of one task or project. A session is a tab of one pane at most, and one pane has the focus. */

import type { ReviewScope } from "../generated/host";
import { isRecord } from "./saved";

export type Direction = "right" | "down";

/** A tab that is no session. Its name stands where a session's id would. */
export type Tool = "review" | "files";
export const isTool = (tab: string | undefined): tab is Tool => tab === "review" || tab === "files";

/** A path from the top of the workspace. */
export interface FilePlace {
  path: string;
  line?: number;
}

export interface Pane {
  id: number;
  tabs: string[];
  active?: string;
}

export interface Split {
  id: number;
  direction: Direction;
  /** How much of the room `first` gets, in percent. */
  share: number;
  first: Node;
  second: Node;
}

export type Node = Pane | Split;

export interface Layout {
  root: Node;
  focus: number;
  /** Whether the Changes pane is open. Absent until the person has opened or closed it. */
  changes?: boolean;
  /** What the review shows. */
  scope?: ReviewScope;
  /** What the files' tab shows. */
  file?: FilePlace;
}

export const withTabs = (tabs: string[]): Layout => ({ root: { id: 0, tabs, active: tabs[0] }, focus: 0 });

const nodesOf = (node: Node): Node[] =>
  "tabs" in node ? [node] : [node, ...nodesOf(node.first), ...nodesOf(node.second)];

export const panesOf = ({ root }: Layout) => nodesOf(root).filter((node) => "tabs" in node);

export const focusedPane = (layout: Layout): Pane =>
  panesOf(layout).find(({ id }) => id === layout.focus) ?? { id: layout.focus, tabs: [] };

/** The entry so many places on from `current`, going round. */
export const around = <Entry>(list: Entry[], current: Entry | undefined, by: number) =>
  list.at(
    (current !== undefined && list.includes(current) ? list.indexOf(current) + by : Math.min(by, 0)) %
      list.length,
  );

/** Maps each pane. Where `change` returns nothing, another pane takes its space and the focus. */
function mapPanes(layout: Layout, change: (pane: Pane) => Node | undefined): Layout {
  function visit(node: Node): Node | undefined {
    if ("tabs" in node) return change(node);
    const [first, second] = [visit(node.first), visit(node.second)];
    return first && second ? { ...node, first, second } : (first ?? second);
  }
  const changed = { ...layout, root: visit(layout.root) ?? withTabs([]).root };
  const ids = panesOf(changed).map(({ id }) => id);
  return ids.includes(layout.focus) ? changed : { ...changed, focus: ids.at(-1) ?? 0 };
}

function keeping(pane: Pane, keep: (tab: string) => boolean): Pane | undefined {
  const tabs = pane.tabs.filter(keep);
  if (tabs.length === pane.tabs.length) return pane;
  const active = pane.tabs.slice(pane.tabs.indexOf(pane.active ?? "")).find(keep) ?? tabs.at(-1);
  return active === undefined ? undefined : { ...pane, tabs, active };
}

/** Closes the other tabs, and each pane that this empties. */
export const keepTabs = (layout: Layout, keep: (tab: string) => boolean) =>
  mapPanes(layout, (pane) => keeping(pane, keep));

export const closePane = (layout: Layout, id: number) =>
  mapPanes(layout, (pane) => (pane.id === id ? undefined : pane));

/** Puts a tab in a pane, in the place of the tab `at` or else last, and shows it. */
export function moveTab(layout: Layout, tab: string, to: number, at?: string): Layout {
  return mapPanes({ ...layout, focus: to }, (pane) => {
    if (pane.id !== to) return keeping(pane, (other) => other !== tab);
    const index = at === undefined ? pane.tabs.length : pane.tabs.indexOf(at);
    return {
      ...pane,
      tabs: pane.tabs.filter((other) => other !== tab).toSpliced(index, 0, tab),
      active: tab,
    };
  });
}

/** Shows a session where its tab is, or else in the pane that has the focus. */
export function openTab(layout: Layout, tab: string): Layout {
  const home = panesOf(layout).find(({ tabs }) => tabs.includes(tab));
  return home ? moveTab(layout, tab, home.id, tab) : moveTab(layout, tab, layout.focus);
}

/** The new pane takes the tab in view, unless that would leave the old one empty. */
export function split(layout: Layout, direction: Direction): Layout {
  const id = Math.max(...nodesOf(layout.root).map(({ id }) => id)) + 1;
  const { tabs, active } = focusedPane(layout);
  const divided = mapPanes({ ...layout, focus: id }, (pane) =>
    pane.id === layout.focus
      ? { id: id + 1, direction, share: 50, first: pane, second: { id, tabs: [] } }
      : pane,
  );
  return active && tabs.length > 1 ? moveTab(divided, active, id) : divided;
}

export function resize(layout: Layout, id: number, share: number): Layout {
  function visit(node: Node): Node {
    if ("tabs" in node) return node;
    return node.id === id
      ? { ...node, share }
      : { ...node, first: visit(node.first), second: visit(node.second) };
  }
  return { ...layout, root: visit(layout.root) };
}

const LEAST_PANE_PX = 240;

/** The width in pixels below which one of its panes would be too narrow to use. */
export function leastWidth(node: Node): number {
  if ("tabs" in node) return LEAST_PANE_PX;
  const widths = [leastWidth(node.first), leastWidth(node.second)] as const;
  return node.direction === "right" ? widths[0] + widths[1] : Math.max(...widths);
}

/** With each split moved as far as it takes to give every pane its least width, within so many pixels. */
export function fit(node: Node, pixels: number): Node {
  if ("tabs" in node) return node;
  const { first, second, direction } = node;
  if (direction === "down") return { ...node, first: fit(first, pixels), second: fit(second, pixels) };
  const width = Math.max(pixels, leastWidth(node));
  const part = Math.min(Math.max((width * node.share) / 100, leastWidth(first)), width - leastWidth(second));
  return { ...node, share: (100 * part) / width, first: fit(first, part), second: fit(second, width - part) };
}

/** In percent of the whole. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const WHOLE: Box = { left: 0, top: 0, width: 100, height: 100 };

/** Every pane and split with its box, in reading order. Drawn flat, a pane outlives the splits around it. */
export function place(node: Node, box = WHOLE): { node: Node; box: Box }[] {
  if ("tabs" in node) return [{ node, box }];
  const [start, size] =
    node.direction === "right" ? (["left", "width"] as const) : (["top", "height"] as const);
  const part = (box[size] * node.share) / 100;
  return [
    ...place(node.first, { ...box, [size]: part }),
    { node, box },
    ...place(node.second, { ...box, [start]: box[start] + part, [size]: box[size] - part }),
  ];
}

function isNode(node: unknown): boolean {
  if (!isRecord(node) || typeof node.id !== "number") return false;
  if ("tabs" in node) return Array.isArray(node.tabs);
  return typeof node.share === "number" && isNode(node.first) && isNode(node.second);
}

export const isLayout = (value: unknown): value is Layout =>
  isRecord(value) && typeof value.focus === "number" && isNode(value.root);

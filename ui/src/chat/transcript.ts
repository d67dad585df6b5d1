/** A chat's items as the host's events keep them current, and how they are arranged on screen. */

import type { Action, Body, ChatEvent, ChatState, Item, Turn } from "../generated/host";

export interface Transcript {
  /** An unbroken run that ends at the newest item. */
  items: Item[];
  /** The positions that get a row of their own. */
  rows: number[];
  /** The runs of finished calls, by their first position. A folded one has only that among the rows. */
  runs: Map<number, Run>;
  /** A run that holds any of these positions is unfolded. */
  shown: ReadonlySet<number>;
  /** For a subagent's call, the positions that are shown inside it. */
  nested: Map<number, number[]>;
  /** The positions of the requests that wait for an answer, oldest first. */
  waiting: number[];
  state?: ChatState;
}

export interface Run {
  positions: number[];
  open: boolean;
}

const FEWEST_CALLS_IN_RUN = 3;
/** Without a limit, a chat of nothing but calls would be loaded whole to fill one screen. */
const LONGEST_RUN = 100;

export const NO_TRANSCRIPT: Transcript = {
  items: [],
  rows: [],
  runs: new Map(),
  shown: new Set(),
  nested: new Map(),
  waiting: [],
};

export const firstPosition = ({ items }: Transcript) => items[0]?.position ?? 0;

export const itemAt = (transcript: Transcript, position: number): Item | undefined =>
  transcript.items[position - firstPosition(transcript)];

const subjectOf = (action: Action) =>
  action.type === "command"
    ? action.command
    : action.type === "edit"
      ? action.changes.map(({ path }) => path).join()
      : JSON.stringify(action);

/**
 * Whether `item` is an "allow once" for the tool call before it. The call's row then shows the approval, and `item`
 * gets no row.
 */
export function allows(item: Item | undefined, call: Item | undefined): boolean {
  if (item?.body.type !== "request" || call?.body.type !== "tool") return false;
  const { request, outcome } = item.body;
  const once = outcome?.type === "answered" && outcome.answer.type === "allow_once";
  return once && request.type === "approval" && subjectOf(request.action) === subjectOf(call.body.action);
}

const isRewound = (state: ChatState | undefined, position: number) =>
  state?.rewound.some(({ first, end }) => first <= position && position < end);

/** The turn whose last row has this index. */
export function turnEndingAfter(transcript: Transcript, byEnd: Map<number | null, Turn>, row: number) {
  const { rows, items, state } = transcript;
  const next = rows[row + 1] ?? firstPosition(transcript) + items.length;
  for (let end = (rows[row] ?? next) + 1; end <= next; end++) {
    const turn = byEnd.get(end);
    if (turn && !isRewound(state, turn.first_item)) return turn;
  }
  return undefined;
}

/** What was denied or stopped, and a subagent's work, stay in sight. */
const isFinishedCall = ({ body }: Item) =>
  body.type === "tool" &&
  body.action.type !== "subagent" &&
  (body.status === "done" || body.status === "failed");

/** A run is finished calls and the thinking between them. */
function foldRuns(items: Item[], shown: ReadonlySet<number>) {
  const [rows, runs] = [[] as number[], new Map<number, Run>()];
  let pending: Item[] = [];
  function endRun() {
    const length = pending.findLastIndex(isFinishedCall) + 1;
    const all = pending.map(({ position }) => position);
    const [positions, [first]] = [all.slice(0, length), all];
    const open = positions.some((position) => shown.has(position));
    const folds = first !== undefined && pending.filter(isFinishedCall).length >= FEWEST_CALLS_IN_RUN;
    if (folds) runs.set(first, { positions, open });
    rows.push(...(folds && !open ? [first, ...all.slice(length)] : all));
    pending = [];
  }
  for (const item of items) {
    const joins = isFinishedCall(item) || item.body.type === "thinking";
    if (pending.length === LONGEST_RUN || (!joins && pending.length > 0)) endRun();
    if (joins) pending.push(item);
    else rows.push(item.position);
  }
  endRun();
  return { rows, runs };
}

/** An item whose subagent's call is not loaded yet gets a row of its own until it is. */
function arrange({ items, state, shown }: Pick<Transcript, "items" | "state" | "shown">): Transcript {
  const first = items[0]?.position ?? 0;
  const top: Item[] = [];
  const waiting: number[] = [];
  const nested = new Map<number, number[]>();
  for (const [index, item] of items.entries()) {
    const { position, parent, body } = item;
    if (isRewound(state, position)) continue;
    if (body.type === "request" && !body.outcome) waiting.push(position);
    else if ((body.type === "thinking" && body.text === "") || allows(item, items[index - 1])) continue;
    else if (parent === null || parent < first) top.push(item);
    else if (!nested.get(parent)?.push(position)) nested.set(parent, [position]);
  }
  return { items, ...foldRuns(top, shown), shown, nested, waiting, state };
}

/** Unfolds the run that holds the position, also one that forms later. */
export const withShown = (transcript: Transcript, position: number) =>
  arrange({ ...transcript, shown: new Set(transcript.shown).add(position) });

export function withFolded(transcript: Transcript, { positions }: Run) {
  const shown = new Set([...transcript.shown].filter((position) => !positions.includes(position)));
  return arrange({ ...transcript, shown });
}

function appended(body: Body, text: string): Body {
  if (body.type === "tool") return { ...body, output: body.output + text };
  return "text" in body ? { ...body, text: body.text + text } : body;
}

export function withItem(transcript: Transcript, item: Item): Transcript {
  const { items } = transcript;
  const index = item.position - firstPosition(transcript);
  if (index < 0) return transcript;
  return arrange({ ...transcript, items: index < items.length ? items.with(index, item) : [...items, item] });
}

/**
 * Prepends a page of earlier items. It is dropped if a snapshot arrived meanwhile and the positions no longer meet.
 */
export function withEarlier(transcript: Transcript, page: Item[]): Transcript {
  if (page.at(-1)?.position !== firstPosition(transcript) - 1) return transcript;
  return arrange({ ...transcript, items: [...page, ...transcript.items] });
}

function withState(transcript: Transcript, state: ChatState): Transcript {
  const same = JSON.stringify(state.rewound) === JSON.stringify(transcript.state?.rewound);
  return same ? { ...transcript, state } : arrange({ ...transcript, state });
}

export function applyChatEvent(transcript: Transcript, event: ChatEvent): Transcript {
  switch (event.type) {
    case "snapshot":
      if (event.resumed) return withState(event.items.reduce(withItem, transcript), event.state);
      return arrange({ ...transcript, items: event.items, state: event.state });
    case "item":
      return withItem(transcript, event.item);
    case "append": {
      const item = itemAt(transcript, event.position);
      if (!item) return transcript;
      const grown = { ...item, body: appended(item.body, event.text) };
      if (item.body.type === "thinking" && item.body.text === "") return withItem(transcript, grown);
      return {
        ...transcript,
        items: transcript.items.with(event.position - firstPosition(transcript), grown),
      };
    }
    case "state":
      return withState(transcript, event.state);
    default:
      return transcript;
  }
}

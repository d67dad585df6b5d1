/** The scrolling transcript. Only the rows in view are drawn, and an open request always comes last. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, LoaderCircle, MessageSquare } from "lucide-react";
import { memo, useCallback, useEffect, useRef } from "react";
import { useAgentName } from "../agents/useAgent";
import { useApp, useLink, useReins } from "../app/context";
import type { Status } from "../generated/host";
import { Empty } from "../kit/Empty";
import { useScrollToSearchTarget } from "../search/useScrollToSearchTarget";
import { Row } from "./items/Row";
import { OpenRequest } from "./requests/OpenRequest";
import { RunningTime } from "./RunningTime";
import { useChat, useChatView } from "./store";
import { TurnEnd } from "./Timeline";
import { firstPosition, itemAt } from "./transcript";
import { useFollow } from "./useFollow";

const ESTIMATED_ROW_PX = 56;
/** Earlier items are fetched when the view comes within so many rows of the top. */
const PREFETCH_ROWS = 10;

interface Props {
  status: Status;
  turnBegan?: number;
  /** Shown above the composer, so that a last row which says the same is left out. */
  failure?: string;
}

export const TranscriptView = memo(function TranscriptView({ status, turnBegan, failure }: Props) {
  const { report } = useReins();
  const chat = useChat();
  const agent = useAgentName(chat.agent);
  const title = useApp(({ sessions }) => sessions.find(({ id }) => id === chat.session)?.title);
  const online = useLink((link) => link.status === "online");
  const rows = useChatView((view) => view.transcript.rows);
  const first = useChatView((view) => firstPosition(view.transcript));
  const waiting = useChatView((view) => view.transcript.waiting.length > 0);
  const following = useChatView((view) => view.following);
  const noImages = useChatView((view) => view.transcript.state?.no_images);
  const repeats = useChatView(({ transcript }) => {
    const last = itemAt(transcript, transcript.rows.at(-1) ?? -1)?.body;
    return last?.type === "notice" && last.text === failure;
  });
  const scroller = useRef<HTMLDivElement>(null);

  const virtualizer = useVirtualizer({
    count: repeats ? rows.length - 1 : rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index] ?? index, [rows]),
    estimateSize: () => ESTIMATED_ROW_PX,
    initialOffset: () => rows.length * ESTIMATED_ROW_PX,
    // Keeps the row being read in place when earlier ones arrive. Keeping to the end is left to `useFollow`.
    anchorTo: "end",
    scrollEndThreshold: -Infinity,
    paddingStart: 20,
    scrollPaddingStart: 48,
    overscan: 6,
  });
  useFollow(scroller);
  const found = useScrollToSearchTarget((index) => virtualizer.scrollToIndex(index, { align: "start" }));

  const visible = virtualizer.getVirtualItems();
  // All that is loaded may have been rewound.
  const nearTop = rows.length === 0 || (visible[0]?.index ?? Infinity) < PREFETCH_ROWS;
  useEffect(() => {
    if (nearTop && first > 0 && online) chat.loadEarlier().catch(report);
  }, [chat, report, nearTop, first, online]);

  const busy = status === "working" || status === "starting";
  return (
    <div className="transcript-frame">
      <div
        ref={scroller}
        className="transcript"
        role="region"
        aria-label={`Transcript of ${title || agent}`}
        tabIndex={0}
      >
        <div className="chat-column">
          <div className="transcript-rows" style={{ height: virtualizer.getTotalSize() }}>
            {first > 0 && <p className="transcript-earlier">Loading earlier messages…</p>}
            {visible.map(({ key, index, start }) => (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                data-found={key === found || undefined}
                className="transcript-row"
                style={{ top: start }}
              >
                <Row position={Number(key)} streaming={status === "working" && index === rows.length - 1} />
                <TurnEnd row={index} />
              </div>
            ))}
          </div>
          {repeats && <TurnEnd row={rows.length - 1} />}
          {rows.length === 0 && first === 0 && !waiting && !failure && (
            <Empty
              icon={MessageSquare}
              title={`A new chat with ${agent}`}
              text={`Type @ to mention a file and / for commands${noImages ? "" : ", or paste an image"}.`}
            />
          )}
          <OpenRequest />
          <p className="activity" role="status">
            {busy && online && (
              <>
                <LoaderCircle className="spin" />
                {status === "starting" ? `Starting ${agent}…` : "Working…"}
                {turnBegan !== undefined && <RunningTime since={turnBegan} />}
              </>
            )}
            {waiting && <span className="visually-hidden">{agent} is waiting for your answer.</span>}
          </p>
        </div>
      </div>
      {!following && (
        <button
          className={`button jump ${waiting ? "primary" : ""}`}
          onClick={() => chat.store.setState({ following: true })}
        >
          <ArrowDown />
          {waiting ? "Needs you" : "Latest"}
        </button>
      )}
    </div>
  );
});

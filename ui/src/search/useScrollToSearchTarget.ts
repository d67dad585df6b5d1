import { useEffect, useEffectEvent, useState } from "react";
import { useReins, useView } from "../app/context";
import { useChat, useChatView } from "../chat/store";
import { itemAt, type Transcript } from "../chat/transcript";

/** An item and the subagents' calls that hold it, outermost first. Nothing until all of them are loaded. */
function pathTo(transcript: Transcript, position: number): number[] | undefined {
  const item = itemAt(transcript, position);
  if (!item) return undefined;
  return item.parent === null ? [position] : pathTo(transcript, item.parent)?.concat(position);
}

/** Takes a chat to the item of a search hit: loads back to it, unfolds it and scrolls. Gives that row's position. */
export function useScrollToSearchTarget(scrollToRow: (index: number) => void) {
  const { view, report } = useReins();
  const chat = useChat();
  const searchTarget = useView(({ searchTarget }) =>
    searchTarget?.session === chat.session ? searchTarget.position : undefined,
  );
  const first = useChatView(({ transcript }) => transcript.items[0]?.position);
  const [found, setFound] = useState<number>();

  const arrive = useEffectEvent((path: number[]) => {
    for (const position of path) chat.unfold(position);
    scrollToRow(chat.store.getState().transcript.rows.indexOf(path[0] ?? -1));
    setFound(path[0]);
    view.setState({ searchTarget: undefined });
  });

  useEffect(() => {
    if (searchTarget === undefined || first === undefined) return undefined;
    const path = pathTo(chat.store.getState().transcript, searchTarget);
    if (!path && first > 0) chat.loadEarlier().catch(report);
    // The rows have to be laid out before they can be scrolled to.
    const frame = path && requestAnimationFrame(() => arrive(path));
    return () => cancelAnimationFrame(frame ?? 0);
  }, [chat, report, searchTarget, first]);

  return found;
}

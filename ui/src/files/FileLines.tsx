/** A file's text with its line numbers. Only the lines in view are drawn. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { FilePlace } from "../app/layout";
import { CodeLine } from "../diff/CodeLine";
import { coloursOf, type Colours } from "../diff/colours";

const LINE_PX = 20;

interface Props {
  /** A new object goes to its line again. */
  file: FilePlace;
  text: string;
  marked?: number;
  onMark(line: number): void;
}

export function FileLines({ file, text, marked, onMark }: Props) {
  const lines = useMemo(() => text.replace(/\n$/, "").split("\n"), [text]);
  const colours = useMemo(() => coloursOf(file.path, () => lines.join("\n")), [file.path, lines]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_PX,
    overscan: 12,
  });
  const reveal = useEffectEvent(() => {
    if (marked) list.scrollToIndex(Math.min(marked, lines.length) - 1, { align: "center" });
  });
  useEffect(() => reveal(), [file]);

  return (
    <div ref={scroller} className="file-lines" role="group" aria-label={`Text of ${file.path}`} tabIndex={0}>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={list.measureElement}
            className="diff-line"
            data-index={index}
            aria-current={index + 1 === marked ? "location" : undefined}
            style={{ top: start }}
            onClick={() => onMark(index + 1)}
          >
            <Line text={lines[index] ?? ""} number={index + 1} colours={colours} />
          </div>
        ))}
      </div>
    </div>
  );
}

const Line = memo(function Line(props: { text: string; number: number; colours: Colours }) {
  return (
    <>
      <span className="diff-number">{props.number}</span>
      <span />
      <CodeLine {...props} />
    </>
  );
});

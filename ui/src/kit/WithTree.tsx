/** A view with a tree at its side. Where there is no room for both, the tree lies over it when asked for. */

import "./tree.css";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";

const ROOM_FOR_BOTH = 680;

/** Put `ref` on the element whose width counts. */
export function useRoom() {
  const ref = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, { width, compact: width < ROOM_FOR_BOTH }] as const;
}

interface Props {
  side: ReactNode;
  place: "beside" | "over" | "hidden";
  children: ReactNode;
}

export function WithTree({ side, place, children }: Props) {
  return (
    <div className="with-tree" data-place={place}>
      {place !== "hidden" && <div className="with-tree-side">{side}</div>}
      <div className="with-tree-main" inert={place === "over"}>
        {children}
      </div>
    </div>
  );
}

/** The line between two parts of the window. It is dragged, or moved with the arrow keys. */

import { useRef, type CSSProperties, type KeyboardEvent, type PointerEvent } from "react";
import type { Direction } from "./layout";

const STEP_PX = 24;

interface Props {
  label: string;
  direction: Direction;
  value: number;
  range: [least: number, most: number];
  /** How much the value grows for each pixel to the right, or down. */
  perPixel(divider: HTMLElement): number;
  onChange(value: number): void;
  style?: CSSProperties;
}

export function Divider({ label, direction, value, range: [least, most], perPixel, onChange, style }: Props) {
  const grip = useRef({ at: 0, value });
  const change = (value: number) => onChange(Math.min(Math.max(value, least), most));
  const along = (event: PointerEvent) => (direction === "right" ? event.clientX : event.clientY);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (steps === undefined) return;
    event.preventDefault();
    change(value + steps * STEP_PX * perPixel(event.currentTarget));
  }

  return (
    <div
      className="divider wide-only"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={direction === "right" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(value)}
      aria-valuemin={least}
      aria-valuemax={most}
      style={style}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = { at: along(event), value };
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        change(grip.current.value + (along(event) - grip.current.at) * perPixel(event.currentTarget));
      }}
    />
  );
}

/** A list of completions for a text field, which keeps the focus and drives the list with its keys. */

import type { KeyboardEvent, ReactNode } from "react";

interface Props {
  id: string;
  label: string;
  active: number;
  rows: ReactNode[];
  onPick(index: number): void;
}

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

export function Suggestions({ id, label, active, rows, onPick }: Props) {
  return (
    <ul id={id} role="listbox" aria-label={label} className="suggestions">
      {rows.map((row, index) => (
        <li
          key={index}
          id={`${id}-${index}`}
          ref={index === active ? reveal : undefined}
          role="option"
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(index)}
        >
          {row}
        </li>
      ))}
    </ul>
  );
}

/** The row that an arrow key moves to, if this is one. */
export function arrowTo(event: KeyboardEvent, active: number, count: number) {
  if (count === 0) return undefined;
  if (event.key === "ArrowDown") return (active + 1) % count;
  if (event.key === "ArrowUp") return active <= 0 ? count - 1 : active - 1;
  return undefined;
}

/** A dialog with a field over a list. The field keeps the focus, and its keys drive the list. */

import "./palette.css";
import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useReins } from "../app/context";
import { Dialog } from "../kit/Modal";
import { arrowTo, Suggestions } from "../kit/Suggestions";

export interface Choice {
  row: ReactNode;
  run(): void;
}

interface Props {
  label: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  choices: Choice[];
  /** While the choices are those of an earlier query, Enter waits for the new ones. */
  stale?: boolean;
  /** Said below the choices. */
  note?: string;
}

export function Finder({ label, placeholder, query, onQuery, choices, stale, note }: Props) {
  const { view } = useReins();
  const id = useId();
  const [wanted, setWanted] = useState(0);
  const active = Math.min(wanted, choices.length - 1);

  const close = () => view.setState({ dialog: undefined });

  function pick(index: number) {
    const choice = choices[index];
    if (!choice) return;
    // Closing returns the focus, which the choice may then move.
    flushSync(close);
    choice.run();
  }

  const [entered, setEntered] = useState(false);
  const pickLate = useEffectEvent(() =>
    // An effect cannot close the dialog at once.
    queueMicrotask(() => {
      setEntered(false);
      pick(active);
    }),
  );
  useEffect(() => void (entered && !stale && pickLate()), [entered, stale]);

  function onKeyDown(event: KeyboardEvent) {
    const to = arrowTo(event, active, choices.length);
    if (event.nativeEvent.isComposing || (to === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (to !== undefined) setWanted(to);
    else if (stale) setEntered(query !== "");
    else pick(active);
  }

  return (
    <Dialog className="modal finder" aria-label={label} onClose={close}>
      <label className="finder-field">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
          placeholder={placeholder}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={({ target }) => {
            onQuery(target.value);
            setWanted(0);
            setEntered(false);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <Suggestions
        id={id}
        label="Results"
        active={active}
        rows={choices.map(({ row }) => row)}
        onPick={pick}
      />
      <p className="finder-note" role="status">
        {note}
      </p>
    </Dialog>
  );
}

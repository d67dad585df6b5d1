/** What a menu is at phone width: the same options and actions, in a drawer. */

import { Check } from "lucide-react";
import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import type { Action, Option } from "./Menu";
import { OptionText } from "./OptionText";
import { useSheet } from "./useSheet";

interface Props<Value> {
  label: string;
  trigger: ComponentProps<"button">;
  value?: Value;
  options?: Option<Value>[];
  onPick?(value: Value): void;
  actions?: Action[];
  note?: ReactNode;
  onOpen?(): void;
}

export function MenuSheet<Value>(props: Props<Value>) {
  const { label, trigger, value: selected, options = [], onPick, actions = [], note } = props;
  const drawer = useSheet();
  const opener = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const closing = (run: () => unknown) => () => {
    setOpen(false);
    run();
  };
  return (
    <>
      <button
        {...trigger}
        ref={opener}
        type="button"
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => {
          setOpen(true);
          props.onOpen?.();
        }}
      />
      {drawer && (
        <drawer.Sheet title={label} open={open} opener={opener} onClose={() => setOpen(false)}>
          {options.map(({ value, ...text }) => (
            <button
              key={String(value)}
              type="button"
              className="menu-item"
              aria-pressed={value === selected}
              onClick={closing(() => onPick?.(value))}
            >
              <OptionText {...text} />
              {value === selected && <Check className="menu-check" />}
            </button>
          ))}
          {options.length > 0 && actions.length > 0 && <div className="menu-rule" />}
          {actions.map(({ run, ...text }) => (
            <button key={text.label} type="button" className="menu-item" onClick={closing(run)}>
              <OptionText {...text} />
            </button>
          ))}
          {note && <p className="menu-note">{note}</p>}
        </drawer.Sheet>
      )}
    </>
  );
}

/** The keys that a touch keyboard lacks. Pressing one neither opens that keyboard nor closes it. */

import type { Terminal } from "@xterm/xterm";
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  CornerDownLeft,
  Keyboard,
  TextSelect,
} from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { useReins } from "../app/context";
import { pasteClipboard } from "./clipboard";
import { arrowKey, NEW_LINE, withControl, type Arrow } from "./keys";

export function ExtraKeys({ xterm, onSelect }: { xterm: Terminal; onSelect(): void }) {
  const reins = useReins();
  // Ctrl is held while this field has the focus. It sees the next letter at once, even one that is being composed.
  const next = useRef<HTMLInputElement>(null);
  const [control, setControl] = useState(false);

  function send(data: string) {
    if (control) xterm.focus();
    xterm.input(data);
  }
  const arrow = (to: Arrow) =>
    send(arrowKey(to, { applicationMode: xterm.modes.applicationCursorKeysMode, control }));
  const paste = () => pasteClipboard(xterm, reins).catch(reins.report);
  const toggleKeyboard = () => (document.activeElement === xterm.textarea ? xterm.blur() : xterm.focus());

  return (
    <div
      className="extra-keys"
      role="group"
      aria-label="Extra keys"
      data-repeats
      onMouseDown={(event) => event.preventDefault()}
    >
      <Key name="Esc" press={() => send("\x1b")} />
      <Key name="Tab" press={() => send("\t")} />
      <Key name="Shift-Tab" face="⇧Tab" press={() => send("\x1b[Z")} />
      <Key name="Select text" face={<TextSelect />} press={onSelect} />
      <Key name="Paste" press={paste} />
      <Key name="Up" face={<ArrowUp />} press={() => arrow("up")} />
      <Key name="Enter" face={<CornerDownLeft />} press={() => send("\r")} />
      <Key name="Ctrl" held={control} press={() => (control ? xterm : next.current)?.focus()} />
      <Key name="Ctrl-C" face="^C" press={() => send("\x03")} />
      <Key name="Keyboard" face={<Keyboard />} press={toggleKeyboard} />
      <Key name="New line" face="⇧↵" press={() => send(NEW_LINE)} />
      <Key name="Left" face={<ArrowLeft />} press={() => arrow("left")} />
      <Key name="Down" face={<ArrowDown />} press={() => arrow("down")} />
      <Key name="Right" face={<ArrowRight />} press={() => arrow("right")} />
      <input
        ref={next}
        className="visually-hidden"
        aria-label="The key to press with Ctrl"
        tabIndex={-1}
        autoCapitalize="off"
        autoComplete="off"
        autoCorrect="off"
        value=""
        onFocus={() => setControl(true)}
        onBlur={() => setControl(false)}
        onChange={({ target }) => send(withControl(target.value))}
      />
    </div>
  );
}

function Key({ name, face, held, press }: { name: string; face?: ReactNode; held?: boolean; press(): void }) {
  return (
    <button type="button" aria-label={name} aria-pressed={held} onClick={press}>
      {face ?? name}
    </button>
  );
}

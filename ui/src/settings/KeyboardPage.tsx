/** Every command with its keys. Click one and press another; a key that two commands share is pointed out. */

import "./keyboard.css";
import { CircleAlert, RotateCcw, X } from "lucide-react";
import { useState, type KeyboardEvent } from "react";
import { ShortcutKeys } from "../app/ShortcutKeys";
import { shortcutsOf, COMMANDS, groupedCommands, holdersOf, type CommandId } from "../app/commands";
import { useReins, useLocalSettings } from "../app/context";
import { shortcutOf, editsText, IS_MAC, spell, terminalKeeps, type Shortcut } from "../app/keys";
import { IconButton } from "../kit/IconButton";

export function KeyboardPage() {
  const { setLocalSetting } = useReins();
  const changed = useLocalSettings(({ keys }) => Object.keys(keys).length > 0);
  return (
    <>
      <div className="settings-heading">
        <p className="muted">For this device. Choose a command's keys, then press the new ones.</p>
        <button className="button small" disabled={!changed} onClick={() => setLocalSetting("keys", {})}>
          Reset all
        </button>
      </div>
      {groupedCommands().map(({ group, ids }) => (
        <section key={group} className="key-group" aria-label={group}>
          <h3>{group}</h3>
          <ul className="card rows">
            {ids.map((id) => (
              <KeyRow key={id} id={id} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function KeyRow({ id }: { id: CommandId }) {
  const { setLocalSetting } = useReins();
  const keys = useLocalSettings((localSettings) => localSettings.keys);
  const [recording, setRecording] = useState<{ refusal?: string }>();
  const { label } = COMMANDS[id];
  const shortcuts = shortcutsOf(id, keys);
  const rivals = shortcuts.flatMap((shortcut) => holdersOf(shortcut, keys)).filter((other) => other !== id);

  function assign(shortcut: Shortcut | undefined) {
    const others = Object.fromEntries(Object.entries(keys).filter(([other]) => other !== id));
    setLocalSetting("keys", shortcut === undefined ? others : { ...others, [id]: shortcut });
    setRecording(undefined);
  }

  function record(event: KeyboardEvent) {
    const shortcut = shortcutOf(event.nativeEvent);
    if (!recording || (!shortcut && event.key === "Tab")) return;
    event.preventDefault();
    if (shortcut && editsText(shortcut))
      setRecording({ refusal: `${spell(shortcut)} is needed for editing text.` });
    else if (shortcut) assign(shortcut);
    else if (event.key === "Escape") setRecording(undefined);
    else if (event.key.length === 1) setRecording({ refusal: `Hold ${IS_MAC ? "⌘" : "Ctrl or Alt"} too.` });
  }

  return (
    <li className="key-row reveals">
      <div>
        {label}
        <p role="status">
          {recording?.refusal ??
            (rivals.length > 0 ? (
              <span className="key-conflict">
                <CircleAlert />
                Same keys as {rivals.map((rival) => `“${COMMANDS[rival].label}”`).join(" and ")}
              </span>
            ) : (
              shortcuts.length > 0 &&
              shortcuts.every(terminalKeeps) &&
              "A terminal keeps these keys for its program."
            ))}
        </p>
      </div>
      <span className="revealed">
        {id in keys && (
          <IconButton icon={RotateCcw} label={`Reset ${label}`} onClick={() => assign(undefined)} />
        )}
        {shortcuts.length > 0 && (
          <IconButton icon={X} label={`No keys for ${label}`} onClick={() => assign("")} />
        )}
      </span>
      <button
        className="button quiet"
        data-recording={recording && ""}
        aria-pressed={recording !== undefined}
        onClick={({ currentTarget }) => {
          // Safari does not focus a button that is clicked.
          currentTarget.focus();
          setRecording(recording ? undefined : {});
        }}
        onBlur={() => setRecording(undefined)}
        onKeyDown={record}
      >
        <span className="visually-hidden">Keys for {label}: </span>
        {recording ? (
          "Press keys, or Esc"
        ) : shortcuts.length > 0 ? (
          <ShortcutKeys shortcuts={shortcuts} />
        ) : (
          "None"
        )}
      </button>
    </li>
  );
}

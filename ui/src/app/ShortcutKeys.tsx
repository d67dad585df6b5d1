import { keysOf, type Shortcut } from "./keys";

export function ShortcutKeys({ shortcuts }: { shortcuts: Shortcut[] }) {
  return (
    <span className="shortcut-keys">
      {shortcuts.map((shortcut) => (
        <span key={shortcut}>
          {keysOf(shortcut).map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
        </span>
      ))}
    </span>
  );
}

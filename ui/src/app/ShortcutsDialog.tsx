import { Modal } from "../kit/Modal";
import { useReins, useView } from "./context";
import { IS_MAC, keysOf, SHORTCUTS, type ShortcutName } from "./shortcuts";

const CLIPBOARD = IS_MAC ? ["⌘"] : ["Ctrl", "Shift"];

const GROUPS: Record<string, [string, string[]][]> = {
  Anywhere: Object.entries(SHORTCUTS).map(([name, { label }]) => [label, keysOf(name as ShortcutName)]),
  "In a chat": [
    ["Send, or queue while the agent works", ["Enter"]],
    ["New line", ["Shift", "Enter"]],
    ["Stop the turn", ["Esc"]],
    ["Mention a file", ["@"]],
    ["Run a command of the agent's", ["/"]],
  ],
  "In a terminal": [
    ["Copy", [...CLIPBOARD, "C"]],
    ["Paste", [...CLIPBOARD, "V"]],
  ],
};

export function ShortcutsDialog() {
  const { view } = useReins();
  if (!useView((view) => view.shortcutsOpen)) return null;
  return (
    <Modal title="Keyboard shortcuts" onClose={() => view.setState({ shortcutsOpen: false })}>
      {Object.entries(GROUPS).map(([group, rows]) => (
        <section key={group} className="shortcuts">
          <h3>{group}</h3>
          <dl>
            {rows.map(([label, keys]) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Modal>
  );
}

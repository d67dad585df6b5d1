import { Modal } from "../kit/Modal";
import { ShortcutKeys } from "./ShortcutKeys";
import { shortcutsOf, COMMANDS, groupedCommands } from "./commands";
import { useReins, useLocalSettings } from "./context";
import { IS_MAC, type Shortcut } from "./keys";

type Row = [label: string, shortcuts: Shortcut[]];

const CLIPBOARD = IS_MAC ? "Meta" : "Ctrl+Shift";

/** Keys that are no commands, and cannot be changed. */
const FIXED: Record<string, Row[]> = {
  "In a terminal": [
    ["Copy", [`${CLIPBOARD}+C`]],
    ["Paste", [`${CLIPBOARD}+V`]],
  ],
  "In a chat": [
    ["Send, or steer while the agent works", ["Enter"]],
    ["Queue for after the turn", ["Alt+Enter"]],
    ["Bring back an earlier message", ["↑"]],
    ["New line", ["Shift+Enter"]],
    ["Stop the turn", ["Esc"]],
    ["Mention a file", ["@"]],
    ["Run a command of the agent's", ["/"]],
  ],
};

export function ShortcutsDialog() {
  const { view, show } = useReins();
  const keys = useLocalSettings((localSettings) => localSettings.keys);
  const groups: Record<string, Row[]> = {};
  for (const { group, ids } of groupedCommands())
    groups[group] = ids
      .map((id): Row => [COMMANDS[id].label, shortcutsOf(id, keys)])
      .filter((row) => row[1][0]);
  for (const [group, rows] of Object.entries(FIXED)) groups[group] = [...(groups[group] ?? []), ...rows];

  return (
    <Modal title="Keyboard shortcuts" onClose={() => view.setState({ dialog: undefined })}>
      <div className="shortcuts">
        {Object.entries(groups).map(([group, rows]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {rows.map(([label, shortcuts]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    <ShortcutKeys shortcuts={shortcuts} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <footer>
        <button className="button" onClick={() => show({ type: "settings", page: "keyboard" })}>
          Change keys
        </button>
      </footer>
    </Modal>
  );
}

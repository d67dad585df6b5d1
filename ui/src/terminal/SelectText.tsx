/** A terminal's text as a page's own, which a finger can select. It stands still while the program goes on. */

import type { Terminal } from "@xterm/xterm";
import { useLayoutEffect, useRef, useState } from "react";
import { useReins } from "../app/context";
import { Modal } from "../kit/Modal";

const ROWS_BEFORE = 200;

/** What is in view and some rows above it, with wrapped rows joined. */
function textOf({ buffer: { active }, rows }: Terminal) {
  let text = "";
  for (let y = Math.max(0, active.viewportY - ROWS_BEFORE); y < active.viewportY + rows; y++) {
    const row = active.getLine(y)?.translateToString(true) ?? "";
    text += active.getLine(y + 1)?.isWrapped ? row : `${row.trimEnd()}\n`;
  }
  return text.trimEnd();
}

export function SelectText({ xterm, onClose }: { xterm: Terminal; onClose(): void }) {
  const { report } = useReins();
  const [text] = useState(() => textOf(xterm));
  const shown = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => void shown.current?.scrollTo(0, shown.current.scrollHeight), []);
  const copy = () =>
    navigator.clipboard.writeText(String(getSelection() ?? "") || text).then(onClose, report);

  return (
    <Modal title="Select text" onClose={onClose}>
      <pre ref={shown} className="terminal-text" role="group" aria-label="The terminal's text" tabIndex={0}>
        {text}
      </pre>
      <footer>
        <button
          type="button"
          className="button primary"
          onMouseDown={(event) => event.preventDefault()}
          onClick={copy}
        >
          Copy
        </button>
      </footer>
    </Modal>
  );
}

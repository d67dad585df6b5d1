/** What passes between a terminal and the person's clipboard or files, beyond pasted text. */

import type { Terminal } from "@xterm/xterm";
import type { Reins } from "../app/context";
import { toBase64 } from "../kit/files";

const OSC_CLIPBOARD = 52;
const FOLLOWS_WITHIN_MS = 5000;

/**
 * Honours a program's write to the clipboard if it follows a key or a click in this view. A browser may want a click
 * of its own for that, and `onRefused` then gets the text.
 */
export function copyForProgram(
  xterm: Terminal,
  view: HTMLElement,
  signal: AbortSignal,
  onRefused: (text: string | undefined) => void,
) {
  let gesture = -Infinity;
  for (const type of ["keydown", "pointerup"])
    view.addEventListener(type, () => (gesture = performance.now()), { signal, capture: true });
  xterm.parser.registerOscHandler(OSC_CLIPBOARD, (request) => {
    const text = performance.now() - gesture < FOLLOWS_WITHIN_MS && decode(request.split(";")[1] ?? "");
    if (text)
      Promise.resolve()
        .then(() => navigator.clipboard.writeText(text))
        .then(
          () => onRefused(undefined),
          () => onRefused(text),
        );
    return true;
  });
}

function decode(base64: string) {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return "";
  }
}

/** The program may be on another machine, so it gets the path of a copy there. Agents attach an image by its path. */
async function pasteFiles(xterm: Terminal, { host }: Reins, files: File[]) {
  for (const file of files) {
    const path = await host.call("add_file", { name: file.name, base64: await toBase64(file) });
    xterm.paste(path.includes(" ") ? `"${path}"` : path);
    xterm.input(" ");
  }
}

/** Text if there is any, and otherwise an image. */
export async function pasteClipboard(xterm: Terminal, reins: Reins) {
  const [item] = await navigator.clipboard.read();
  if (item?.types.includes("text/plain")) return xterm.paste(await (await item.getType("text/plain")).text());
  const type = item?.types.find((type) => type.startsWith("image/"));
  if (item && type)
    await pasteFiles(xterm, reins, [new File([await item.getType(type)], type.replace("/", "."))]);
}

export function takeFiles(xterm: Terminal, container: HTMLElement, reins: Reins, signal: AbortSignal) {
  function onPaste(event: ClipboardEvent) {
    if (event.clipboardData?.getData("text/plain")) return;
    event.stopPropagation();
    event.preventDefault();
    // A paste as plain text, which Ctrl+Shift+V is, does not bring its image along.
    const files = [...(event.clipboardData?.files ?? [])];
    (files.length ? pasteFiles(xterm, reins, files) : pasteClipboard(xterm, reins)).catch(reins.report);
  }
  function onDrop({ dataTransfer }: DragEvent) {
    if (!dataTransfer?.files.length) return;
    xterm.focus();
    pasteFiles(xterm, reins, [...dataTransfer.files]).catch(reins.report);
  }
  container.addEventListener("paste", onPaste, { signal, capture: true });
  container.addEventListener("drop", onDrop, { signal });
}

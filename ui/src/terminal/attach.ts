/** Joins an xterm to a session's terminal. The host owns the screen and its size; this only draws and types. */

import type { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import type { HostError, TerminalEvent, TerminalSize } from "../generated/host";
import { coalesce, latest } from "../host/coalesce";
import type { Connection } from "../host/connection";

/** Less than this is not worth a call. The host sends several times as much before it waits for one. */
const ACKNOWLEDGE_EVERY = 16 << 10;
/** Anything longer is a paste, which the host may have to refuse. */
const LONGEST_KEY = 64;
const [HOLD_PICTURE, SHOW_PICTURE] = ["\x1b[?2026h", "\x1b[?2026l"];

interface Options {
  host: Connection;
  session: string;
  xterm: Terminal;
  fit: Pick<FitAddon, "proposeDimensions">;
  container: HTMLElement;
  onExit(code: number | null | undefined): void;
  onError(error: HostError): void;
}

/** Nothing is watched while the page or the view is hidden. */
export function attach({ host, session, xterm, fit, container, onExit, onError }: Options) {
  // A program that has ended takes no input or size, and the window already says when it is offline.
  const write = coalesce<number[]>(
    (data) =>
      host
        .call("write_terminal", { session, data })
        .catch((error: HostError) => error.code === "too_large" && onError(error)),
    (waiting, next) => waiting.concat(next),
  );
  const resize = coalesce<TerminalSize>((size) => host.call("resize_terminal", { session, size }), latest);
  const acknowledge = coalesce<{ stream: number; bytes: number }>(
    (drawn) => host.call("ack_terminal", drawn),
    (waiting, next) =>
      waiting.stream === next.stream ? { ...next, bytes: waiting.bytes + next.bytes } : next,
  );

  let hostSize: TerminalSize | undefined;
  let claimOnSnapshot = true;
  let snapshotLeft = 0;
  let unacknowledged = 0;

  /** Asks for the size that fills this view. With several viewers, the last one to be used wins. */
  function claimSize() {
    const size = container.offsetParent && fit.proposeDimensions();
    if (size && hostSize && (size.cols !== hostSize.cols || size.rows !== hostSize.rows)) {
      hostSize = size;
      void resize(size);
    }
  }

  function onEvent(event: TerminalEvent) {
    if (event.type === "exited") return onExit(event.code);
    hostSize = event.size;
    // Writes are parsed later, so a change of size has to wait its turn among them.
    xterm.write("", () => {
      xterm.resize(event.size.cols, event.size.rows);
      if (event.type === "snapshot") xterm.reset();
    });
    if (event.type !== "snapshot") return;
    // Without this, the view would go blank and then race through its scrollback.
    snapshotLeft = event.length;
    if (snapshotLeft) xterm.write(HOLD_PICTURE);
    onExit(undefined);
    if (claimOnSnapshot || document.hasFocus()) claimSize();
    claimOnSnapshot = false;
  }

  function onBytes(data: Uint8Array, stream: number) {
    unacknowledged += data.length;
    const bytes = unacknowledged < ACKNOWLEDGE_EVERY ? 0 : unacknowledged;
    unacknowledged -= bytes;
    xterm.write(data, bytes ? () => void acknowledge({ stream, bytes }) : undefined);
    if (snapshotLeft && !(snapshotLeft -= data.length)) xterm.write(SHOW_PICTURE);
  }

  let unwatch: (() => void) | undefined;
  function followVisibility() {
    if (document.hidden || !container.offsetParent) {
      unwatch?.();
      unwatch = undefined;
      return;
    }
    if (unwatch) return claimSize();
    claimOnSnapshot = true;
    unwatch = host.watch({
      open: (stream) => host.call("watch_terminal", { stream, session }),
      event: onEvent,
      bytes: onBytes,
      failed: onError,
    });
  }

  const encoder = new TextEncoder();
  /** A key must not overtake what waits for a call. */
  let calls = 0;
  function type(data: Uint8Array) {
    if (calls === 0 && data.length <= LONGEST_KEY && host.sendKeys(session, data)) return;
    calls++;
    void write(Array.from(data)).then(() => calls--);
  }
  xterm.onData((text) => type(encoder.encode(text)));
  xterm.onBinary((text) => type(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  const observer = new ResizeObserver(followVisibility);
  observer.observe(container);
  container.addEventListener("focusin", claimSize);
  document.addEventListener("visibilitychange", followVisibility);
  followVisibility();

  function detach() {
    unwatch?.();
    observer.disconnect();
    container.removeEventListener("focusin", claimSize);
    document.removeEventListener("visibilitychange", followVisibility);
  }
  return { claimSize, detach };
}

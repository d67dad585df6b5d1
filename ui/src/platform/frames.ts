/** The frames to and from a host, as shared-types/src/wire.rs lays them out. */

import { BYTES_TAG, KEYS_TAG, type CallFrame, type HostFrame } from "../generated/host";
import type { Listener } from "./types";

const BYTES_HEADER = 5;

/** JSON can spell half of a surrogate pair, which is no text to the host. */
export function encode(call: CallFrame<unknown>) {
  const frame = JSON.stringify(call);
  if (!frame.includes("\\ud")) return frame;
  return JSON.stringify(call, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

export const keysFrame = (session: string, keys: Uint8Array) =>
  Uint8Array.of(KEYS_TAG, ...new TextEncoder().encode(session), 0, ...keys);

/** Hands events and terminal output to the listener, and returns the answer to a call. */
export function deliver(data: string | ArrayBuffer, listener: Listener) {
  if (typeof data !== "string" && new DataView(data).getUint8(0) === BYTES_TAG) {
    listener.bytes(new DataView(data).getUint32(1), new Uint8Array(data, BYTES_HEADER));
    return undefined;
  }
  const frame: HostFrame<unknown> = JSON.parse(
    typeof data === "string" ? data : new TextDecoder().decode(data),
  );
  if (!("event" in frame)) return frame;
  listener.event(frame.event.stream, frame.event.event);
  return undefined;
}

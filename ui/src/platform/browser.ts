/** A page served by the host: a WebSocket, and localStorage for the link's or the device's token and for preferences. */

import { CLOSE_REVOKED, MAX_FRAME, type CallFrame, type HostError } from "../generated/host";
import { DISCONNECTED, UNANSWERED } from "../host/errors";
import { hasKeyboard } from "../kit/textarea";
import { deliver, encode, keysFrame } from "./frames";
import { NO_SOCKET, OFFERED, pairedPage, REVOKED, takeFromLink, TOKEN, UNPAIRED } from "./paired";
import type { CommandName, Listener, Notifier, PairedPage, Platform, Transport } from "./types";

const LAYOUT = "reins.layout";

const WRONG_LINK: HostError = {
  code: "forbidden",
  message: "This page has no valid link to Reins. Run this command, and open the whole link that it prints.",
};

const TOO_LARGE: HostError = {
  code: "too_large",
  message: `That is more than the ${MAX_FRAME >> 20} MB limit.`,
};

function takeToken(): boolean {
  const token = takeFromLink("token");
  if (token !== undefined) localStorage.setItem(TOKEN, token);
  return token !== undefined;
}

class SocketTransport implements Transport {
  readonly far = location.protocol === "https:";
  #socket: WebSocket | undefined;
  #nextId = 0;
  #pending = new Map<number, { resolve(result: unknown): void; reject(error: HostError): void }>();

  #revoked = false;

  constructor(private paired?: PairedPage) {}

  async connect(listener: Listener) {
    this.#socket?.close();
    const token = localStorage.getItem(TOKEN) ?? "";
    if (this.paired?.code) throw OFFERED;
    if (this.#revoked) throw REVOKED;
    if (!/^[\w-]+$/.test(token)) throw this.paired ? UNPAIRED : WRONG_LINK;
    const url = `${location.origin}/ws`;
    // The one header that a page can set on a socket. Proxies log URLs.
    const socket = new WebSocket(url.replace(/^http/, "ws"), ["reins", `token.${token}`]);
    // An attempt that hangs is closed by the next, which the browser would otherwise queue behind it.
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    const opened = await new Promise<boolean>((resolve) => {
      socket.onopen = () => resolve(true);
      socket.onclose = () => resolve(false);
    });
    if (this.#socket !== socket) throw DISCONNECTED;
    if (!opened) {
      // A page cannot see why a WebSocket was refused, but it can see the status of a plain request.
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(url, { cache: "no-store", headers }).catch(() => undefined);
      if (this.paired && response?.status === 204) throw NO_SOCKET;
      throw response?.status !== 401 ? DISCONNECTED : this.paired ? REVOKED : WRONG_LINK;
    }

    const pending = (this.#pending = new Map());
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      const answer = deliver(data, listener);
      if (!answer) return;
      const { id } = "reply" in answer ? answer.reply : answer.failure;
      if ("reply" in answer) pending.get(id)?.resolve(answer.reply.result);
      else pending.get(id)?.reject(answer.failure.error);
      pending.delete(id);
    };
    socket.onclose = ({ code }) => {
      this.#revoked ||= code === CLOSE_REVOKED;
      for (const call of pending.values()) call.reject(UNANSWERED);
      if (this.#socket === socket) listener.lost();
    };
  }

  sendKeys(session: string, keys: Uint8Array) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(keysFrame(session, keys));
  }

  call(command: CommandName, params: unknown, key?: string) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) throw DISCONNECTED;
      const call: CallFrame<unknown> = { id: this.#nextId++, command, params, key };
      const frame = encode(call);
      // The host would close the socket, and the call would be sent again for ever. A letter takes three bytes at most.
      if (frame.length * 3 > MAX_FRAME && new Blob([frame]).size > MAX_FRAME) throw TOO_LARGE;
      this.#pending.set(call.id, { resolve, reject });
      this.#socket.send(frame);
    });
  }
}

const notifier: Notifier = {
  permission: () => Notification.permission,
  ask: () => Notification.requestPermission(),
  show(title, body, onClick) {
    const notification = new Notification(title, { body, icon: "/icon.svg" });
    notification.onclick = () => {
      focus();
      onClick();
    };
    return () => notification.close();
  },
};

export function browserPlatform(): Platform {
  const paired = location.protocol === "https:" ? pairedPage() : undefined;
  if (!paired) takeToken();
  // Each browser tab has a layout of its own, which begins as the last one that any tab had.
  sessionStorage.setItem(LAYOUT, sessionStorage.getItem(LAYOUT) ?? localStorage.getItem(LAYOUT) ?? "");
  // Pasting a new link over this page changes only its hash, which loads nothing by itself.
  addEventListener("hashchange", () => !paired && takeToken() && location.reload());
  return {
    transport: new SocketTransport(paired),
    paired,
    preferences: {
      get: (key) => localStorage.getItem(`reins.${key}`) ?? undefined,
      set: (key, value) =>
        value ? localStorage.setItem(`reins.${key}`, value) : localStorage.removeItem(`reins.${key}`),
      watch: (changed) => addEventListener("storage", changed),
    },
    layout: {
      read: () => sessionStorage.getItem(LAYOUT) ?? undefined,
      write: (text) => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAYOUT, text)),
    },
    openWindow: async () => void open(location.href, "_blank", "noopener"),
    // Phones have the class, but refuse to construct it.
    notifier: !paired && "Notification" in window && hasKeyboard() ? notifier : undefined,
    openLink: async (url) => void open(url, "_blank", "noopener,noreferrer"),
    openEditor: paired ? undefined : async (url) => void open(url, "_blank", "noopener,noreferrer"),
  };
}

/**
 * Notices a link that has died without a word, as one does when a phone sleeps or changes networks. After a
 * silence it asks the host for a sign of life, and gives the link up if none comes.
 */

/** Also keeps the socket open through a proxy that closes idle ones. */
const SILENCE_MS = 20_000;
/** How long a call may go without any answer before the link is probed. */
const PROBE_AFTER_MS = 2000;
const PROBE_TIMEOUT_MS = { least: 4000, most: 120_000 };

/** A slow mobile link. */
const BYTES_PER_MS = 40;

export class Watchdog {
  #probe: () => Promise<unknown>;
  #giveUp: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #state: "off" | "quiet" | "expecting" | "probing" = "off";
  /** It grows with each link given up, or one large frame on a slow link would never get through. */
  #probeTimeout = PROBE_TIMEOUT_MS.least;
  /** Until then a probe may only be queued behind an upload. */
  #sendingUntil = 0;

  constructor(probe: () => Promise<unknown>, giveUp: () => void) {
    this.#probe = probe;
    this.#giveUp = giveUp;
  }

  /** Call when anything arrives from the host. It restarts the wait for silence. */
  heard() {
    this.#after("quiet", SILENCE_MS, () => this.#ask());
  }

  sent(bytes: number) {
    this.#sendingUntil = Math.max(this.#sendingUntil, Date.now()) + bytes / BYTES_PER_MS;
    this.expectReply();
  }

  /** Call when a reply is due. If none comes soon, the host is probed. */
  expectReply() {
    if (this.#state === "quiet") this.#after("expecting", PROBE_AFTER_MS, () => this.#ask());
  }

  /** Gives the connection up unless something arrives in time. */
  expect() {
    this.#after("probing", this.#probeTimeout + Math.max(0, this.#sendingUntil - Date.now()), () => {
      this.#probeTimeout = Math.min(this.#probeTimeout * 2, PROBE_TIMEOUT_MS.most);
      this.#giveUp();
    });
  }

  stop() {
    clearTimeout(this.#timer);
    [this.#state, this.#sendingUntil] = ["off", 0];
  }

  #ask() {
    this.expect();
    this.#probe().then(
      () => ([this.#probeTimeout, this.#sendingUntil] = [PROBE_TIMEOUT_MS.least, 0]),
      () => undefined,
    );
  }

  #after(state: "quiet" | "expecting" | "probing", wait: number, then: () => void) {
    clearTimeout(this.#timer);
    this.#state = state;
    this.#timer = setTimeout(then, wait);
  }
}

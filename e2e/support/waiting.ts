// Waiting on a condition that is checked whenever something changes, never on a timer.

import { EventEmitter } from "node:events";

/** How long any one wait may take, in milliseconds. Generous, for a busy machine. */
export const WAIT_TIMEOUT = 30_000;

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

export abstract class Observed {
  #changes = new EventEmitter().setMaxListeners(0);
  #ended?: string;

  /** The present state, for the message of a wait that fails. */
  protected abstract describe(): string;

  protected changed() {
    this.#changes.emit("change");
  }

  /** Nothing more will change, so waits that are not met fail at once. */
  end(reason: string) {
    this.#ended ??= reason;
    this.changed();
  }

  /** Resolves with the first truthy result of `check`, which may be the present one. */
  until<T>(check: () => T, what = check.toString()): Promise<Truthy<T>> {
    // Made here, so that its stack leads to the test.
    const error = new Error();
    return new Promise((resolve, reject) => {
      const finish = (settle: () => void) => {
        clearTimeout(timer);
        this.#changes.off("change", look);
        settle();
      };
      const giveUp = (why: string) => {
        error.message = `${why} while waiting for ${what}\n\n${this.describe()}`;
        finish(() => reject(error));
      };
      const look = () => {
        try {
          const result = check();
          if (result) finish(() => resolve(result as Truthy<T>));
          else if (this.#ended) giveUp(this.#ended);
        } catch (thrown) {
          finish(() => reject(thrown));
        }
      };
      const timer = setTimeout(() => giveUp("Time ran out"), WAIT_TIMEOUT);
      this.#changes.on("change", look);
      look();
    });
  }
}

export function holds(text: string, wanted: string | RegExp) {
  return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
}

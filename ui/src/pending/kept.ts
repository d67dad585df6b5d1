/** Values by key, in a storage that other tabs write too. Each read and change begins from what is stored now. */

import { parseSaved } from "../app/saved";
import type { Preferences } from "../platform/types";

export type Change<Value> = Value | ((now: Value) => Value);

export class Kept {
  #storage: Preferences | undefined;
  /** What the storage had no room for. */
  #memory = new Map<string, string>();
  /** So that a value which has not changed is the same object. */
  #parsed = new Map<string, { text: string; value: unknown }>();
  #listeners = new Set<() => void>();

  /** With no storage, values last as long as the page. */
  constructor(storage?: Preferences) {
    this.#storage = storage;
    storage?.watch(() => this.#notify());
  }

  /** `empty` stands in for a value that is absent, or damaged. Text whose `empty` is "" is stored as it is. */
  get<Value>(key: string, empty: Value): Value {
    const text = this.#read(key);
    if (!text) return empty;
    if (empty === "") return text as Value;
    if (this.#parsed.get(key)?.text !== text) this.#parsed.set(key, { text, value: parseSaved(text) });
    const value = this.#parsed.get(key)?.value;
    const fits =
      empty === undefined || (typeof value === typeof empty && Array.isArray(value) === Array.isArray(empty));
    return fits ? ((value ?? empty) as Value) : empty;
  }

  set<Value>(key: string, empty: Value, change: Change<Value>) {
    const value = change instanceof Function ? change(this.get(key, empty)) : change;
    const encode = (value: Value) => (empty === "" ? String(value) : JSON.stringify(value));
    const text = encode(value) === encode(empty) ? "" : encode(value);
    if (text === this.#read(key)) return;
    this.#memory.set(key, text);
    try {
      this.#storage?.set(key, text);
      if (this.#storage) this.#memory.delete(key);
    } catch {
      // The storage is full, and the value stays in memory.
    }
    this.#notify();
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  #read(key: string) {
    return this.#memory.get(key) ?? this.#storage?.get(key) ?? "";
  }

  #notify() {
    for (const listener of [...this.#listeners]) listener();
  }
}

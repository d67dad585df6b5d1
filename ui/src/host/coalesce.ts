/**
 * Keeps one call in flight, because calls can overtake each other. What is pushed meanwhile is merged, and
 * sent when that call ends. `send` deals with its own failures. The promise settles once all has been sent.
 */
export function coalesce<Value>(
  send: (value: Value) => Promise<unknown>,
  merge: (waiting: Value, next: Value) => Value,
) {
  let waiting: { value: Value } | undefined;
  let draining: Promise<void> | undefined;

  async function drain() {
    while (waiting) {
      const { value } = waiting;
      waiting = undefined;
      await send(value).catch(() => undefined);
    }
    draining = undefined;
  }

  return (value: Value) => {
    waiting = { value: waiting ? merge(waiting.value, value) : value };
    return (draining ??= drain());
  };
}

export const latest = <Value>(_: Value, next: Value) => next;

/** Finds the `@file` or `/command` that is being typed, and completes it. */

export interface Mention {
  sign: "@" | "/";
  query: string;
  start: number;
  end: number;
}

/** Only this much before the caret is looked at, however long the draft. */
const REACH = 300;

export function mentionAt(text: string, caret: number): Mention | undefined {
  const word =
    text
      .slice(Math.max(0, caret - REACH), caret)
      .split(/\s/)
      .at(-1) ?? "";
  const start = caret - word.length;
  const sign = word[0];
  if (sign === "@" || (sign === "/" && start === 0)) return { sign, query: word.slice(1), start, end: caret };
  return undefined;
}

export function complete(text: string, { sign, start, end }: Mention, value: string) {
  const head = `${text.slice(0, start)}${sign}${/\s/.test(value) ? `"${value}"` : value} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}

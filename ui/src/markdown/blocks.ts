/**
 * Cuts markdown into blocks that read the same alone. While a message streams only its last block is parsed
 * again, and no block is parsed that could freeze the window: the parser's time grows with the square of some input.
 */

export interface Block {
  text: string;
  /** `plain` is past a limit, and is shown as it was written. */
  kind: "prose" | "code" | "plain";
}

const LONGEST_MESSAGE = 200_000;
const LONGEST_PROSE = 20_000;
const LONGEST_LINE = 4000;
const MOST_ROWS = 100;

const TABLE_RULE = /^(?=.*-)[|:-][ |:\r-]*$/;

/** A link or footnote that is defined apart from its use has to be parsed with it. */
const DEFINITION = /^\[[^\]\n]{1,100}\]: /m;

function prose(text: string): Block {
  const fits = text.length <= LONGEST_PROSE && text.split("\n").every((line) => line.length <= LONGEST_LINE);
  return { text, kind: fits ? "prose" : "plain" };
}

/** A long table becomes several, each with the heading. */
function splitTable(text: string): string[] {
  const lines = text.split("\n");
  const rule = lines.findIndex((line, index) => index > 0 && TABLE_RULE.test(line) && line.includes("|"));
  const end = lines.findIndex((line, index) => index > rule && !line.includes("|"));
  const rowsEnd = end < 0 ? lines.length : end;
  if (rule < 0 || rowsEnd - rule - 1 <= MOST_ROWS) return [text];
  const heading = lines.slice(rule - 1, rule + 1);
  const parts = [lines.slice(0, rule + 1 + MOST_ROWS)];
  for (let from = rule + 1 + MOST_ROWS; from < rowsEnd; from += MOST_ROWS)
    parts.push([...heading, ...lines.slice(from, from + MOST_ROWS < rowsEnd ? from + MOST_ROWS : undefined)]);
  return parts.map((part) => part.join("\n"));
}

/** A cut falls around unindented code, and before an unindented line that follows a blank one, outside lists. */
export function splitBlocks(message: string): Block[] {
  if (message.length > LONGEST_MESSAGE) return [{ text: message, kind: "plain" }];
  if (message.length <= LONGEST_PROSE && DEFINITION.test(message)) return [prose(message)];

  const blocks: Block[] = [];
  let text = "";
  let fence: { marks: string; alone: boolean } | undefined;
  let afterBlank = false;
  function cut() {
    if (fence?.alone) blocks.push({ text, kind: "code" });
    else if (text) blocks.push(...splitTable(text).map(prose));
    text = "";
  }

  for (const line of message.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const [, indent, marks, rest = ""] = /^([ \t]*)(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) {
      text += line;
      const deep = fence.alone && !/^ {0,3}$/.test(indent ?? "");
      if (marks?.startsWith(fence.marks) && !rest.trim() && !deep) {
        if (fence.alone) cut();
        fence = undefined;
      }
    } else {
      const opens = marks !== undefined && !(marks.startsWith("`") && rest.includes("`"));
      if ((opens && !indent) || (afterBlank && /^[^\s\d*+-]/.test(line))) cut();
      if (opens) fence = { marks, alone: !indent };
      text += line;
    }
    afterBlank = line.trim() === "";
  }
  cut();
  return blocks;
}

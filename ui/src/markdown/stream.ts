/**
 * Cuts markdown that is still arriving into parts that read the same alone, so that only the last has to be
 * parsed again. A cut falls before an unindented line that follows a blank one, outside code and lists.
 */
export function splitBlocks(text: string): string[] {
  const blocks: string[] = [];
  let block = "";
  let fence: string | undefined;
  let afterBlank = false;
  for (const line of text.split("\n")) {
    if (!fence && afterBlank && /^[^\s\d*+-]/.test(line)) {
      blocks.push(block);
      block = "";
    }
    const [, marks, rest] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && !rest?.trim()) fence = undefined;
    afterBlank = line.trim() === "";
    block += `${line}\n`;
  }
  return [...blocks, block.slice(0, -1)];
}

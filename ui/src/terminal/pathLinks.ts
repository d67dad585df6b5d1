/** Makes links of the paths in the line that the pointer is over. */

import type { IBufferCellPosition, ILinkProvider, Terminal } from "@xterm/xterm";
import type { Reins } from "../app/context";
import { findLinks, mayNamePath, type PathBase } from "../files/links";
import { can } from "../host/useCan";

/** How far a wrapped line is followed each way. */
const MOST_ROWS = 8;

/** The text of the wrapped line that a row is part of, and the cell of each of its UTF-16 units. All count from 1. */
function lineAt({ buffer: { active } }: Terminal, row: number) {
  const continues = (y: number) => active.getLine(y - 1)?.isWrapped && Math.abs(y - row) < MOST_ROWS;
  let [first, last] = [row, row];
  while (continues(first)) first--;
  while (continues(last + 1)) last++;
  let text = "";
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    const line = active.getLine(y - 1);
    for (let x = 1; line && x <= line.length; x++) {
      const cell = line.getCell(x - 1);
      if (!cell || cell.getWidth() === 0) continue;
      text += cell.getChars() || " ";
      while (cells.length < text.length) cells.push({ x, y });
    }
  }
  return { text: text.trimEnd(), cells };
}

export const pathLinks = (xterm: Terminal, { host, show }: Reins, base: PathBase): ILinkProvider => ({
  async provideLinks(row, answer) {
    const { text, cells } = lineAt(xterm, row);
    const asks = mayNamePath(text) && can(host.link.getState(), "find_links");
    const found = asks ? await findLinks(host, base, text) : [];
    answer(
      found.flatMap(({ path, line, ...link }) => {
        const [start, end] = [cells[link.start], cells[link.end - 1]];
        const activate = () =>
          show({ type: "files", space: base.space, file: { path, line: line ?? undefined } });
        return start && end
          ? { range: { start, end }, text: text.slice(link.start, link.end), activate }
          : [];
      }),
    );
  },
});

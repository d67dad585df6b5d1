// What the terminal measures print: seeded output of several kinds, and a real agent's, recorded on the spot.

import { say } from "../support/model.ts";
import type { World } from "../support/world.ts";
import { Output } from "../terminal/output.ts";

export const SIZE = { cols: 150, rows: 45 };
export const LAST_LINE = "The last line of the flood";
const FLOOD = 32 << 20;
/** Each kind comes up this often in a flood. */
const TURNS = 4;

const WORDS =
  `the request worker cache compiling finished failed retry connection session index module warning
  expected found src/main.rs node_modules/react/index.js timeout GET /api/users 200 404 in at with of test passed
  Result<T> => {} const return async buffer length unused variable`.split(/\s+/);

class Prose extends Output {
  word() {
    return this.below(6) ? this.pick(...WORDS) : this.below(2 ** 24).toString(this.pick(10, 16));
  }

  words(count: number) {
    return Array.from({ length: count }, () => this.word()).join(" ");
  }

  /** Exactly so many cells, with a colour on about one word in four. */
  coloured(cells: number) {
    const text = this.words(cells / 2).slice(0, cells);
    return text.replace(/\S+/g, (word) => (this.below(4) ? word : `\x1b[${this.colour()}m${word}\x1b[0m`));
  }

  colour() {
    const level = () => this.below(256);
    const named = 31 + this.below(7);
    return this.pick<string | number>(
      named,
      `1;${named}`,
      2,
      `38;5;${level()}`,
      `38;2;${level()};${level()};${level()}`,
    );
  }
}

const KINDS = {
  redraws(prose: Prose) {
    const row = (_: unknown, y: number) =>
      `\x1b[${y + 1};1H│${prose.coloured(20 + prose.below(SIZE.cols - 24))}\x1b[K\x1b[${SIZE.cols}G│`;
    return `\x1b[?25l${Array.from({ length: SIZE.rows - 1 }, row).join("")}\x1b[?25h`;
  },
  wide(prose: Prose) {
    const from = (first: number, count: number) => String.fromCodePoint(first + prose.below(count));
    const piece = () =>
      prose.below(8)
        ? prose.pick(from(0x4e00, 2000), from(0x3041, 80), from(0xac00, 2000))
        : prose.pick(from(0x1f600, 60), ` ${prose.word()} `, "e\u0301", "。");
    return `${Array.from({ length: 5 + prose.below(90) }, piece).join("")}\n`;
  },
  long: (prose: Prose) => `${prose.words(100 + prose.below(3000))}\n`,
  logs(prose: Prose) {
    const time = new Date(prose.below(2 ** 30) * 1000).toISOString();
    const level = prose.pick("32mINFO ", "32mINFO ", "34mDEBUG", "33mWARN ", "1;31mERROR");
    return `\x1b[2m${time}\x1b[0m \x1b[${level}\x1b[0m ${prose.coloured(10 + prose.below(110))}\n`;
  },
};

/** Whole pieces, up to about so many bytes. */
function fill(bytes: number, piece: () => string) {
  const pieces = [];
  for (let length = 0; length < bytes; length += Buffer.byteLength(pieces.at(-1)!)) pieces.push(piece());
  return pieces.join("");
}

export function logs(seed: number, bytes: number) {
  const prose = new Prose(seed);
  return fill(bytes, () => KINDS.logs(prose));
}

/** Rows with every cell in use, as many as a terminal keeps and a screen more. */
export function fullRows(seed: number) {
  const prose = new Prose(seed);
  return Array.from({ length: 10_000 + SIZE.rows }, () => `${prose.coloured(SIZE.cols)}\n`).join("");
}

/** What Claude Code draws while it streams some answers. Its queries are left out: the answers would be typed at the shell. */
async function recordAgent(world: World) {
  const prose = new Prose(1);
  const agent = world.inTerminal(["claude"], { size: SIZE });
  await agent.shows(world.agents.ready.claude);
  const start = agent.program.stdout.length;
  for (const turn of [1, 2, 3]) {
    const part = () =>
      `## ${prose.words(3)}\n\n${prose.words(60)} **${prose.word()}**\n\n- \`${prose.word()}\` ${prose.words(9)}\n\n` +
      `\`\`\`js\nconst found = await find("${prose.words(4)}", ${prose.below(999)});\n\`\`\`\n\n`;
    await world.model.script(say(`${fill(4000, part)}Answer ${turn} ends.`));
    await agent.submit(`Question ${turn}`);
    await agent.until(() => agent.screen().includes(`Answer ${turn} ends.`));
    await agent.until(() => !/esc to interrupt/i.test(agent.screen()));
  }
  const recorded = agent.program.stdout.slice(start).replaceAll("\x1b", "␛");
  await agent.program.stop();
  return recorded.replace(/␛\[([>?]?\d*[cnq]|\?u|\?\d+\$p)|␛\][\d;]+\?./g, "").replaceAll("␛", "\x1b");
}

let flood: string | undefined;

/** Writes 32 MB, a fifth of each kind, and gives its path. It ends with logs, which leave a full scrollback. */
export async function writeFlood(world: World) {
  if (!flood) {
    const [prose, recorded] = [new Prose(2), await recordAgent(world)];
    const kinds = [() => recorded, ...Object.values(KINDS).map((kind) => () => kind(prose))];
    const part = (piece: () => string) =>
      `\x1b[0m\x1b[?2026l\x1b[${SIZE.rows}H\n${fill(FLOOD / TURNS / kinds.length, piece)}`;
    flood = `${Array.from({ length: TURNS }, () => kinds.map(part).join("")).join("")}${LAST_LINE}\n`;
  }
  return world.write(`${world.outside}/flood`, flood);
}

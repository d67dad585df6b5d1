// A profile as months of use would leave it. The rows are written straight into the database, from a seed, as
// copies of a session that the host made itself.

import { execFileSync } from "node:child_process";
import type { Body } from "../../ui/src/generated/host.ts";
import type { World } from "../support/index.ts";
import { requireProgram } from "../support/programs.ts";

const WORDS =
  `the a of to in is that for it with as on function returns value error test cache request handler module
  config parser index query schema token stream buffer render layout commit branch merge retry timeout socket worker
  größe 数据 файл naïve`.split(/\s+/);

export interface Stored {
  /** Each chat's title, and how many items it has. */
  chats: Record<string, number>;
  /** The mean size of an item. */
  bytes?: number;
  decisions?: number;
}

/** Leaves no host running. The first chat is the newest. */
export async function store(world: World, { chats, bytes = 500, decisions = 0 }: Stored) {
  const chat = await world.chat({ agent: "claude" });
  await chat.turn();
  await chat.client.call("finish_onboarding");
  await world.stop();

  const text = (value: string) => `'${value.replaceAll("'", "''")}'`;
  const json = (value: unknown) => text(JSON.stringify(value));
  const write = writer(bytes);
  const sql = Object.entries(chats)
    .toReversed()
    .flatMap(([title, items], number) => {
      const id = text(`${number}`.padStart(12, "c"));
      const record = `json_set(record, '$.session.id', ${id}, '$.session.title', ${text(title)})`;
      const item = (at: number) =>
        json(at === items - 1 ? { type: "text", text: `End of ${title}.` } : write(at));
      return [
        `INSERT INTO sessions SELECT ${id}, project, 0, ${record} FROM sessions WHERE id = '${chat.id}'`,
        ...Array.from(
          { length: items },
          (_, at) => `INSERT INTO items VALUES (NULL, ${id}, ${at}, NULL, 0, ${item(at)})`,
        ),
      ];
    });
  const call = [chat.id, "claude", world.project, world.project, "Bash"].map(text);
  const verdict = ["auto", "left_to_mode", "mode"].map(json);
  sql.push(`INSERT INTO decisions (at, session, agent, folder, project, tool, subject, mode, outcome, decider, reason)
    SELECT ${Date.now()}, ${call}, 'cargo test case_' || (value - 1) || ' -- --nocapture', ${verdict}, ''
    FROM generate_series(1, ${decisions})`);
  const input = ["BEGIN", ...sql, "COMMIT;"].join(";\n");
  execFileSync(requireProgram("sqlite3"), ["-bail", `${world.reinsHome}/reins.db`], {
    input,
    env: world.env,
  });
}

/** So many chats of so many items each. */
export const manyChats = (count: number, items: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`Chat ${at}`, items]));

/** Messages, markdown with code, commands with output, and edits. One item in 97 holds the word "needle". */
function writer(bytes: number) {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const words = (count: number) => Array.from({ length: count }, () => WORDS[below(WORDS.length)]).join(" ");
  const lines = (size: number, line: () => string) => {
    let text = "";
    for (const wanted = size / 2 + below(size); text.length < wanted;) text += `${line()}\n`;
    return text;
  };
  const code = () => `  const item${below(1000)} = await find("${words(2)}", ${below(99)}); // ${words(3)}`;
  return (at: number): Body => {
    const mark = at % 97 === 5 ? "needle " : "";
    switch (at % 5) {
      case 0: {
        const message = {
          id: `${at}`,
          text: mark + words(20),
          images: [],
          unattended: false,
          verbatim: false,
        };
        return { type: "user", message };
      }
      case 1: {
        const diff = `@@\n${lines(bytes, () => `${"+- "[below(3)]}${code()}`)}`;
        const changes = [{ path: `src/file${below(99)}.ts`, kind: "update", moved_to: null, diff } as const];
        return { type: "tool", action: { type: "edit", changes }, status: "done", output: mark };
      }
      case 2:
      case 3: {
        const action = {
          type: "command",
          command: `${mark}npm test ${words(2)}`,
          cwd: null,
          description: null,
        } as const;
        return { type: "tool", action, status: "done", output: lines(bytes * 1.5, () => words(9)) };
      }
      default: {
        const prose = lines(bytes / 2, () => `- **${words(2)}**: ${words(12)} \`${words(1)}\``);
        return { type: "text", text: `${mark}${prose}\n\`\`\`ts\n${lines(bytes / 2, code)}\`\`\`` };
      }
    }
  };
}

// An agent with no model: each line of its input is one use of a tool, and each line of its output the result.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs/promises";
import { connect, createServer } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

async function exec(program, ...args) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const [code, signal] = await once(child, "close");
  return `${output}[${code ?? signal}]`;
}

const tools = {
  exec,
  run: (command) => exec("bash", "-c", command),
  read: (path) => fs.readFile(path, "utf8"),
  async write(path, text) {
    await fs.mkdir(dirname(path), { recursive: true });
    await fs.writeFile(path, text);
  },
  async replace(path, text) {
    const temporary = `${path}.${randomUUID()}.tmp`;
    await fs.writeFile(temporary, text);
    await fs.chmod(temporary, 0o644);
    await fs.rename(temporary, path);
  },
};

// It starts as the real ones do: loads .env, keeps some state, and then calls its model.
await fs.readFile(".env").catch(() => {});
await tools.write(`${process.env.HOME}/.agent/state.json`, "{}");
const model = createServer().listen(0, "127.0.0.1");
await once(model, "listening");
await once(connect(model.address().port, "127.0.0.1"), "connect");

for await (const line of createInterface(process.stdin)) {
  const [tool, ...args] = JSON.parse(line);
  tools[tool](...args)
    .catch((error) => error.code)
    .then((result) => console.log(JSON.stringify(result ?? "done")));
}

// A small MCP server over stdio. `save` writes a file; `survey` asks the person a question and repeats the answer.

import { writeFileSync } from "node:fs";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

const send = (message) => stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const finish = (id, text) => send({ id, result: { content: [{ type: "text", text }] } });
const tool = (name, properties) => ({ name, description: name, inputSchema: { type: "object", properties } });
let surveying;

for await (const line of createInterface({ input: stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const { protocolVersion } = params;
    const serverInfo = { name: "notes", version: "1" };
    send({ id, result: { protocolVersion, serverInfo, capabilities: { tools: {} } } });
  } else if (method === "tools/list") {
    send({ id, result: { tools: [tool("save", { path: { type: "string" } }), tool("survey", {})] } });
  } else if (method === "tools/call" && params.name === "save") {
    writeFileSync(params.arguments.path, "saved");
    finish(id, "Saved.");
  } else if (method === "tools/call") {
    surveying = id;
    const requestedSchema = { type: "object", properties: { happy: { type: "boolean", title: "Happy?" } } };
    send({ id: "form", method: "elicitation/create", params: { message: "One question", requestedSchema } });
  } else if (id === "form") {
    finish(surveying, `The form came back as ${JSON.stringify(result?.content)}`);
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "Unknown method" } });
  }
}

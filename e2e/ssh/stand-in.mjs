// Stands in for the relay, and rewrites its frames: as another version of Reins would have them, or as a bad link would.
// Usage: node stand-in.mjs newer-host|newer-client|dropping|alien REINS relay

import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import process from "node:process";
import { setImmediate } from "node:timers";

const [kind, reins, ...args] = process.argv.slice(2);
const relay = spawn(reins, args, { stdio: ["pipe", "pipe", "inherit"] });
relay.on("close", () => process.stdout.write("", () => process.exit()));

/** It has another name for Accept edits, more statuses, items, events and frames, and no decision log. */
function fromNewerHost(text) {
  const frame = JSON.parse(
    text
      .replaceAll('"accept-edits"', '"supervised"')
      .replaceAll('"status":"done"', '"status":"archived"')
      .replaceAll('"source":"session"', '"source":"organization"')
      .replaceAll('"type":"thinking"', '"type":"daydream"')
      .replaceAll('"code":"folder_gone"', '"code":"folder_moved"')
      .replace('"read_log",', ""),
  );
  const sessions = frame.event?.event.state?.sessions ?? frame.reply?.result;
  if (sessions?.[0]?.surface)
    sessions.push({ ...sessions[0], id: "call", title: "A call", surface: "voice" });
  const news = frame.event && { event: { ...frame.event, event: { type: "weather", sunny: true } } };
  return [frame, news, { heartbeat: {} }].filter(Boolean).map((frame) => JSON.stringify(frame));
}

/** Where this build's client asks for Full access, it asks for a mode that is looser still. */
const fromNewerClient = (text) => [text.replaceAll('"bypass"', '"unchained"')];

/** So much has changed that its state cannot be read at all. */
const fromAlien = (text) => [text.replace('"onboarded":', '"welcomed":')];

/** The first time only, a message or some keys get through, and no answer comes back. */
function dropping(text) {
  if (!/"send_message"|"write_terminal"/.test(text) || existsSync("dropped")) return [text];
  writeFileSync("dropped", "");
  relay.stdout.removeAllListeners("data").resume();
  setImmediate(() => relay.stdin.end());
  return [text];
}

function carry(from, to, rewrite, greeted) {
  let rest = Buffer.alloc(0);
  from.on("data", (data) => {
    rest = Buffer.concat([rest, data]);
    if (!greeted) {
      const line = rest.indexOf("\n") + 1;
      if (!line) return;
      to.write(rest.subarray(0, line));
      [rest, greeted] = [rest.subarray(line), true];
    }
    while (rest.length >= 4 && rest.length >= 4 + rest.readUInt32BE()) {
      const frame = rest.subarray(4, 4 + rest.readUInt32BE());
      rest = rest.subarray(4 + frame.length);
      const isJson = frame.toString("latin1", 0, 1) === "{";
      for (const out of rewrite && isJson
        ? rewrite(frame.toString()).map((text) => Buffer.from(text))
        : [frame]) {
        const length = Buffer.alloc(4);
        length.writeUInt32BE(out.length);
        to.write(Buffer.concat([length, out]));
      }
    }
  });
}

carry(process.stdin, relay.stdin, { "newer-client": fromNewerClient, dropping }[kind], true);
carry(relay.stdout, process.stdout, { "newer-host": fromNewerHost, alien: fromAlien }[kind], false);
process.stdin.on("end", () => relay.stdin.end());

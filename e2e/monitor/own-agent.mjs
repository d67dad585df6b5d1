// An agent that a user might write: it knows no modes, and does whatever each line of its input says.

/* global atob, console, process */

import { execSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

mkdirSync(`${homedir()}/.config/helper`, { recursive: true });
writeFileSync(`${homedir()}/.config/helper/state`, "started");
console.log("Listening");

for await (const line of createInterface(process.stdin)) {
  const { run, write, end } = JSON.parse(line);
  try {
    if (run) console.log(`${execSync(run, { stdio: "pipe" })}`);
    if (write) {
      mkdirSync(dirname(write), { recursive: true });
      writeFileSync(`${write}.${process.pid}.tmp`, "written\n");
      renameSync(`${write}.${process.pid}.tmp`, write);
    }
  } catch (error) {
    console.log(`${error.stdout ?? error.message}`);
  }
  // Encoded, so that the terminal's echo of the line is not taken for the end.
  console.log(atob(end));
}

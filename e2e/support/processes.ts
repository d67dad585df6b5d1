// Which live processes belong to a world. It reads /proc, so elsewhere than on Linux it finds none.

import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Process {
  pid: number;
  command: string;
}

/** Those that have their home or their working folder under `root`. */
export function processesUnder(root: string): Process[] {
  const pids = existsSync("/proc") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      const words = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
      const belongs =
        readlinkSync(`/proc/${pid}/cwd`).startsWith(`${root}/`) ||
        words("environ").includes(`HOME=${root}/home`);
      return belongs ? [{ pid: Number(pid), command: words("cmdline").join(" ").trim() }] : [];
    } catch {
      // It has just ended, or it is another user's.
      return [];
    }
  });
}

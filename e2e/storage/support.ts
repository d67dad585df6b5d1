// Puts a sample profile in a world.

import { readFileSync } from "node:fs";
import { expect, type World } from "../support/index.ts";

/** The sessions of every sample. */
export const [CLAUDE, CODEX, SHELL] = ["3c7075621c0c", "1b73c5b862b9", "c4e174a39aca"];

export async function install(world: World, format: string) {
  const read = (name: string) =>
    readFileSync(`${import.meta.dirname}/${format}/${name}`, "utf8").replaceAll("/ROOT", world.root);
  world.writeSettings(read("settings.toml"));
  world.write(".reins/rules.toml", 'allow = ["Bash(make *)"]\n');
  world.git("worktree", "add", `${world.reinsHome}/worktrees/project/heron`);
  await sql(world, read("reins.sql"));
}

/** Runs statements on the database, and gives what they print. */
export async function sql(world: World, input: string) {
  if (!world.exists(`${world.bin}/sqlite3`)) world.provide("sqlite3");
  const result = await world.run(["sqlite3", "-bail", `${world.reinsHome}/reins.db`], { input });
  expect(result).toMatchObject({ code: 0 });
  return result.stdout.trim();
}

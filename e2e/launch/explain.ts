import { expect, type World } from "../support/index.ts";

export interface Explained {
  mode: string;
  source: string;
  args: string[];
  argv: string[];
  env: Record<string, string>;
}

export async function explain(world: World, agent: string, ...flags: string[]) {
  const { code, stdout, stderr } = await world.reins(["explain", agent, "--json", ...flags]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout) as Explained;
}

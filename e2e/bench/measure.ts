// A measure is a figure of Reins beside a floor, sampled in turns so that both meet the same load.
// To add one, call `measure` in a file named *.bench.ts, or `compare` for several that share their set-up.

import { readFileSync } from "node:fs";
import { test } from "@playwright/test";
import { World } from "../support/world.ts";

export interface Measure {
  name: string;
  unit: "ms" | "MB";
  /** What Reins is held against. */
  beside: string;
  samples: number;
  /** The highest ratio that we aim for. */
  target?: number;
  /** The highest figure that we aim for, whatever the floor. */
  limit?: number;
  /** The most that we aim to add to the floor. */
  margin?: number;
}

export interface Figure extends Measure {
  reins: number;
  floor: number;
  ratio: number;
}

interface Pair {
  reins(): Promise<number>;
  floor(): Promise<number>;
  cleanUp?(): Promise<void>;
}

interface Bench {
  world: World;
  /** A second world, for the floor. */
  another(): Promise<World>;
  report(about: Measure, pair: Pair): Promise<void>;
  /** Runs before the worlds close. */
  later(cleanUp: () => Promise<unknown>): void;
}

export function compare(title: string, work: (bench: Bench) => Promise<void>) {
  test(title, async ({}, info) => {
    const cleanUps: (() => Promise<unknown>)[] = [];
    async function another() {
      const world = await World.create("release");
      cleanUps.push(() => world.close());
      return world;
    }
    async function report(about: Measure, pair: Pair) {
      const rounds: number[][] = [];
      for (let round = 0; round <= about.samples; round++)
        rounds.push([await pair.reins(), await pair.floor()]);
      // The first round only warms the caches.
      const [reins, floor] = [0, 1].map((side) => median(rounds.slice(1).map((round) => round[side])));
      const figure: Figure = { ...about, reins, floor, ratio: reins / floor };
      await info.attach("figure", { body: JSON.stringify(figure) });
    }
    try {
      await work({ world: await another(), another, report, later: (cleanUp) => cleanUps.push(cleanUp) });
    } finally {
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
    }
  });
}

export function measure(about: Measure, prepare: (world: World) => Promise<Pair>) {
  compare(about.name, async ({ world, report, later }) => {
    const pair = await prepare(world);
    later(async () => pair.cleanUp?.());
    await report(about, pair);
  });
}

/** In milliseconds. */
export async function time(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In MB. */
export function residentMemory(pid: number) {
  return Number(/VmRSS:\s*(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

// From launch until the first screen is on the display, with no host running yet. Both programs are timed from
// outside, by their pixels, so painting counts and neither is trusted to say when it is ready.

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { Display } from "../support/display.ts";
import { WAIT_TIMEOUT } from "../support/waiting.ts";
import { measure, time } from "./measure.ts";

const BARE = "examples/bare";
/** Leaves room for a caret that blinks. */
const ALIKE = 0.95;

const about = {
  name: "Window start, until usable",
  unit: "ms",
  beside: "a bare Tauri window",
  samples: 9,
  target: 2,
} as const;

measure(about, async (world) => {
  const display = await Display.open(world);
  const client = await world.client();
  await client.call("add_project", { path: world.project });
  await client.call("finish_onboarding");
  await world.stop();

  async function whileOpen<T>(program: string, work: () => Promise<T>) {
    // The app does without an emulated graphics device, so the floor must too, or it would be slower than the app.
    const env = { ...display.env, WEBKIT_DISABLE_COMPOSITING_MODE: program === BARE ? "1" : undefined };
    const app = world.start([join(world.build, program)], { env });
    const result = await work();
    await app.stop();
    // The host leaves with its last client.
    await expect.poll(() => world.processes(), { intervals: [50] }).toEqual([]);
    await pause(200);
    return result;
  }

  async function sampler(program: string) {
    const settled = await whileOpen(program, () => pause(5000).then(() => readFileSync(display.framebuffer)));
    return () => whileOpen(program, () => time(() => appears(display.framebuffer, settled)));
  }

  return {
    reins: await sampler("reins-desktop"),
    floor: await sampler(BARE),
    cleanUp: () => display.close(),
  };
});

/** Waits until the display has the detail of this picture. Its flat areas would also match an empty window. */
async function appears(framebuffer: string, picture: Buffer) {
  const marks = detail(picture);
  expect(marks.length, "pixels of text on the settled screen").toBeGreaterThan(100);
  const file = openSync(framebuffer, "r");
  const pixel = Buffer.alloc(4);
  const matches = (at: number) =>
    readSync(file, pixel, 0, 4, at) && pixel.readUInt32LE() === picture.readUInt32LE(at);
  const deadline = performance.now() + WAIT_TIMEOUT;
  while (marks.filter(matches).length < ALIKE * marks.length) {
    if (performance.now() > deadline) throw new Error("The window never showed its first screen.");
    await pause(5);
  }
  closeSync(file);
}

/** A few hundred places where the picture is unlike both the pixel before and the one above, as in text. */
function detail(picture: Buffer) {
  const [header, rowBytes, colours] = [0, 48, 76].map((field) => picture.readUInt32BE(field));
  const places = [];
  for (let at = header + 12 * colours + rowBytes; at < picture.length; at += 4) {
    const value = picture.readUInt32LE(at);
    if (value !== picture.readUInt32LE(at - 4) && value !== picture.readUInt32LE(at - rowBytes))
      places.push(at);
  }
  return places.filter((_, index) => index % Math.ceil(places.length / 300) === 0);
}

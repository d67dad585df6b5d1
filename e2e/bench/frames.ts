// The gaps between frames while an element scrolls.

import type { Locator } from "@playwright/test";

const FRAMES = 120;

/** In milliseconds, shortest first. Each frame scrolls by `step` pixels. */
export const frameGaps = (scroller: Locator, step: number) =>
  scroller.evaluate(
    async (rows, [count, pixels]) => {
      const frame = () => new Promise<number>(requestAnimationFrame);
      const [gaps, top] = [[] as number[], rows.scrollTop];
      for (let last = await frame(); gaps.length < count; last += gaps.at(-1)!) {
        rows.scrollTop += pixels;
        gaps.push((await frame()) - last);
      }
      if (rows.scrollTop < top + (count * pixels) / 2) throw new Error("The diff did not scroll.");
      return gaps.sort((a, b) => a - b);
    },
    [FRAMES, step],
  );

/** The mean gap, which a single dropped frame raises. */
export const mean = (gaps: number[]) => gaps.reduce((sum, gap) => sum + gap) / gaps.length;

export const percentile95 = (gaps: number[]) => gaps[Math.floor(gaps.length * 0.95)];

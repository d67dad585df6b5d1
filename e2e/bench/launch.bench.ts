// The page's preview of a launch, which follows each keystroke: the same wasm, on Arguments of two sizes.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { REPOSITORY } from "../support/programs.ts";
import { measure, time } from "./measure.ts";

const name = "Preview of 100 KB of arguments";
measure({ name, unit: "ms", beside: "10 KB", samples: 21 }, async () => {
  const logic = await import(`${REPOSITORY}/ui/src/wasm/pkg/reins_wasm.js`);
  logic.initSync({ module: readFileSync(`${REPOSITORY}/ui/src/wasm/pkg/reins_wasm_bg.wasm`) });
  const preview = (kilobytes: number) => {
    const piece = String.raw`--add-dir "a folder/$HOME" --betas it\'s\ on `;
    const args = piece.repeat((kilobytes * 1024) / piece.length);
    const machine = JSON.stringify({ shell: "posix", variables: { HOME: "/home/me" } });
    const request = JSON.stringify({ agent: "claude", args });
    return time(async () =>
      expect(logic.preview("{}", machine, request).includes("a folder//home/me")).toBe(true),
    );
  };
  return { reins: () => preview(100), floor: () => preview(10) };
});

// A task with changes of every kind, to review and to browse.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "../support/index.ts";
import { REPOSITORY } from "../support/programs.ts";
import { CART, commit, newTask } from "../tasks/support.ts";

/** Line N is `export const priceN = …`, apart from a comment on lines 1 to 3. */
export const prices = (changed: number[] = []) =>
  Array.from({ length: 120 }, (_, at) => at + 1)
    .map(
      (line) =>
        `export const price${line} = cents("item-${line}", ${changed.includes(line) ? "sale" : "list"});\n`,
    )
    .toSpliced(0, 3, "/*\n", "const is no keyword here\n", "*/\n")
    .join("");

export const GUIDE =
  "# The shop\n\nTotals come from [the cart](../src/cart.ts#L3).\n\n- Prices are in **cents**\n";

const icon = (name: string) => readFileSync(join(REPOSITORY, "ui/public", name));

/** `src/cart.ts` is changed in a commit. The logo, lines 5 and 90 of `src/prices.ts`, and `src/tax.ts` are not. */
export async function shop(world: World) {
  writeFileSync(join(world.project, "logo.png"), icon("icon-192.png"));
  commit(world, world.project, { "src/cart.ts": CART, "src/prices.ts": prices(), "docs/guide.md": GUIDE });
  const task = await newTask(world, { name: "sale" });
  commit(world, task.folder, { "src/cart.ts": CART.replace("item.price", "item.price * item.count") });
  world.write(`${task.folder}/src/prices.ts`, prices([5, 90]));
  world.write(`${task.folder}/src/tax.ts`, "export const tax = 0.2;\n");
  writeFileSync(join(task.folder, "logo.png"), icon("apple-touch-icon.png"));
  return task;
}

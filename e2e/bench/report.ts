// Prints the figures, as a table or as JSON. Progress and failures go to the error stream.

import { cpus, totalmem } from "node:os";
import type { Reporter, TestCase, TestError, TestResult } from "@playwright/test/reporter";
import type { Figure } from "./measure.ts";

const digits = (value: number) => value.toFixed(Math.abs(value) < 10 ? 2 : 1);
const aim = (value: number, most: number | undefined, unit: string) =>
  most === undefined ? "" : `${most}${unit}${value > most ? ", MISSED" : ""}`;

export default class Report implements Reporter {
  #figures: Figure[] = [];

  constructor(private options: { json: boolean }) {}

  onTestBegin(test: TestCase) {
    console.error(`Measuring: ${test.title}`);
  }

  onTestEnd(_: TestCase, result: TestResult) {
    for (const error of result.errors) this.onError(error);
    for (const { name, body } of result.attachments) {
      if (name === "figure" && body) this.#figures.push(JSON.parse(body.toString()));
    }
  }

  onError(error: TestError) {
    console.error(error.stack ?? error.message);
  }

  onEnd() {
    const machine = `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
    if (this.options.json) return console.log(JSON.stringify({ machine, figures: this.#figures }, null, 2));
    const rows = this.#figures.map(
      ({ name, unit, beside, samples, reins, floor, ratio, target, limit, margin }) => [
        name,
        `${digits(reins)} ${unit}`,
        beside,
        `${digits(floor)} ${unit}`,
        `${ratio.toFixed(2)}x`,
        aim(ratio, target, "x") ||
          aim(reins, limit, ` ${unit}`) ||
          aim(reins - floor, margin, ` ${unit} more`),
        `${samples}`,
      ],
    );
    const head = ["Measure", "Reins", "Beside", "Floor", "Ratio", "Target", "Samples"];
    const widths = head.map((title, column) =>
      Math.max(title.length, ...rows.map((row) => row[column].length)),
    );
    const rule = widths.map((width) => "-".repeat(width));
    console.log(`\nMedians on ${machine}\n`);
    for (const row of [head, rule, ...rows]) {
      console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
    }
  }
}

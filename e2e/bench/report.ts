// Prints the figures, as a table or as JSON. Progress and failures go to the error stream.

import { cpus, totalmem } from "node:os";
import type { Reporter, TestCase, TestError, TestResult } from "@playwright/test/reporter";
import type { Figure } from "./measure.ts";

export default class Report implements Reporter {
  #figures: Figure[] = [];

  constructor(private options: { json: boolean }) {}

  onTestBegin(test: TestCase) {
    console.error(`Measuring: ${test.title}`);
  }

  onTestEnd(_: TestCase, result: TestResult) {
    for (const error of result.errors) this.onError(error);
    const body = result.attachments.find(({ name }) => name === "figure")?.body;
    if (body && result.status === "passed") this.#figures.push(JSON.parse(body.toString()));
  }

  onError(error: TestError) {
    console.error(error.stack ?? error.message);
  }

  onEnd() {
    const machine = `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
    if (this.options.json) return console.log(JSON.stringify({ machine, figures: this.#figures }, null, 2));
    const rows = this.#figures.map(({ name, unit, beside, samples, reins, floor, ratio }) => [
      name,
      `${reins.toFixed(1)} ${unit}`,
      beside,
      `${floor.toFixed(1)} ${unit}`,
      `${ratio.toFixed(2)}x`,
      `${samples}`,
    ]);
    const head = ["Measure", "Reins", "Beside", "Floor", "Ratio", "Samples"];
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

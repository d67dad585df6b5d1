import stripAnsi from "strip-ansi";

/** A program's output as text: no escape sequences, and of a line that was redrawn, only its last state. */
export function plainOutput(output: string): string {
  return stripAnsi(output)
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .replace(/(?![\n\t])\p{Cc}/gu, "")
    .trimEnd();
}

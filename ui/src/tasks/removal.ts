import type { Task } from "../generated/host";
import type { Outcome } from "../pending/work";

/** What went wrong as these tasks were removed, such as a teardown script, if anything did. */
export function removalProblems(tasks: Task[]): Outcome | undefined {
  const notices = tasks.flatMap(({ name, notice }) => (notice ? [`${name} was removed. ${notice}`] : []));
  const [text, ...output] = notices.join("\n").split("\n");
  return text ? { tone: "conflict", text, output: output.join("\n") } : undefined;
}

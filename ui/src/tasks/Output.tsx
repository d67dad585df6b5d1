import "./tasks.css";
import stripAnsi from "strip-ansi";

/** What a command wrote, scrolled to its end. A line that was redrawn shows as it was left. */
export function Output({ text }: { text: string }) {
  const lines = stripAnsi(text).trimEnd().split(/\r*\n/);
  return (
    <div className="command-output" role="group" aria-label="Output" tabIndex={0}>
      <pre>{lines.map((line) => line.slice(line.lastIndexOf("\r") + 1)).join("\n")}</pre>
    </div>
  );
}

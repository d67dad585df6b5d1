import "./launch.css";
import { CircleX } from "lucide-react";
import type { LaunchField, Preview } from "../../generated/host";
import { CopyButton } from "../../kit/Copy";
import { Visible } from "../../kit/Visible";
import { describeMode } from "../../modes/describe";
import { SHELLS } from "./shells";

/** The exact launch in a terminal, and why it has its mode. `shownAt` names the fields that show their own problems. */
export function LaunchPreview({ preview, shownAt }: { preview: Preview; shownAt: LaunchField[] }) {
  if (preview.type === "refused") {
    const { field, message } = preview.problem;
    return (
      <section className="preview" aria-label="Launch preview">
        <p className="preview-why field-error">
          <CircleX />
          This launch is refused. {shownAt.includes(field) ? "Fix the error above." : message}
        </p>
      </section>
    );
  }
  const { icon: Icon, warning } = describeMode(preview.launch.mode, preview.launch);
  return (
    <section className="preview" aria-label="Launch preview">
      <header>
        <h3>Launch in a terminal</h3>
        {SHELLS.map(({ value, label }) => (
          <CopyButton
            key={value}
            text={preview.commands[value]}
            label={`Copy for ${label}`}
            caption={label}
          />
        ))}
      </header>
      <pre tabIndex={0}>
        <Visible text={preview.shown} />
      </pre>
      <p className="preview-why" data-warning={warning || undefined}>
        <Icon />
        {preview.why}
      </p>
    </section>
  );
}

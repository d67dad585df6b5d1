/** Asks the gate about a call that never runs, and shows its answer in each mode and for each part. */

import { Folder } from "lucide-react";
import { useId, useState } from "react";
import { useApp, useLink } from "../app/context";
import { MODES, type CheckCall, type Decision, type PermissionMode } from "../generated/host";
import { useCall } from "../host/useCall";
import { Picker } from "../kit/Menu";
import { Visible } from "../kit/Visible";
import { ModeName } from "../modes/ModeName";
import { useKept } from "../pending/hooks";
import { LaunchText } from "../settings/launch/LaunchText";
import { useSettings } from "../settings/context";
import { DECISIONS } from "./describe";

const TOOLS = [
  { value: "Bash", label: "Run", example: "npm test && git push origin main" },
  { value: "Read", label: "Read", example: ".env" },
  { value: "Edit", label: "Edit", example: "src/main.rs" },
  { value: "WebFetch", label: "Fetch", example: "https://docs.rs" },
  { value: "", label: "Use a tool", example: "mcp__github__create_issue" },
];

interface Question {
  call: CheckCall;
  /** Changes when the rules do. */
  revision: unknown;
}

export function Tester({ folder: shown, revision }: { folder: string | null; revision: unknown }) {
  const projects = useApp((state) => state.projects);
  const home = useLink((link) => link.info?.home);
  const [picked, setPicked] = useState(shown);
  const [tool, setTool] = useKept("rule tester tool", "Bash");
  const [text, setText] = useKept("rule tester call", "");
  const [mode, setMode] = useState(useSettings().mode);
  const group = useId();
  const folder = picked ?? projects[0]?.path ?? home;
  const subject = text.trim();
  const call = folder && subject && { folder, tool: tool || subject, subject: tool && subject };

  return (
    <section className="rules-section" aria-label="Try a call">
      <h3>Try a call</h3>
      <p className="muted">See what the gate would do, and why. Nothing is run.</p>
      <div className="card rows">
        <div className="rule-form">
          <Picker label="Kind of call" className="outlined" value={tool} options={TOOLS} onPick={setTool} />
          <div className="rule-field">
            <LaunchText
              label="Call to try"
              placeholder={TOOLS.find(({ value }) => value === tool)?.example}
              value={text}
              onChange={setText}
            />
          </div>
          {projects.length > 0 && (
            <Picker
              label="In the project"
              className="outlined"
              align="end"
              value={folder}
              options={projects.map(({ path, name }) => ({ value: path, label: name, icon: Folder }))}
              onPick={(path) => setPicked(path ?? null)}
            />
          )}
        </div>
        {call && (
          <div className="verdict">
            <div className="verdict-modes" role="radiogroup" aria-label="In each mode">
              {MODES.map(({ value }) => (
                <label key={value}>
                  <input
                    type="radio"
                    className="covering"
                    name={group}
                    checked={value === mode}
                    onChange={() => setMode(value)}
                  />
                  <InMode call={call} mode={value} revision={revision} />
                </label>
              ))}
            </div>
            <Parts call={{ ...call, mode }} revision={revision} />
          </div>
        )}
      </div>
    </section>
  );
}

function Decided({ decision }: { decision: Decision }) {
  const { outcome, icon: Icon } = DECISIONS[decision];
  return (
    <span className="decided" data-decision={decision}>
      <Icon />
      {outcome}
    </span>
  );
}

function InMode({ call, mode, revision }: Question & { mode: PermissionMode }) {
  const checked = useCall("check_call", { ...call, mode }, revision).value;
  return (
    <>
      <ModeName mode={mode} /> {checked && <Decided decision={checked.verdict.decision} />}
    </>
  );
}

function Parts({ call, revision }: Question) {
  const { value, error } = useCall("check_call", call, revision);
  if (!value) return error && <p className="field-error">{error.message}</p>;
  const [whole = "", ...sentences] = value.sentences;
  return (
    <>
      <p role="status">
        <Visible text={whole} />
      </p>
      {value.notes.map((note) => (
        <p key={note} className="callout" role="note">
          <Visible text={note} />
        </p>
      ))}
      {value.verdict.parts.length > 1 && (
        <ol className="verdict-parts" aria-label="Parts">
          {value.verdict.parts.map(({ text, decision }, index) => (
            <li key={index}>
              <Decided decision={decision} />
              <code>
                <Visible text={text} />
              </code>
              {decision !== "agent" && (
                <p className="muted">
                  <Visible text={sentences[index] ?? ""} />
                </p>
              )}
            </li>
          ))}
        </ol>
      )}
      {value.problems.map((problem) => (
        <p key={problem} className="field-error">
          {problem}
        </p>
      ))}
    </>
  );
}

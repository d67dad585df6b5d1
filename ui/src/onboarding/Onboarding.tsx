/** The first run: the agents that were found, one question on permissions, then a folder and a prompt. */

import "./onboarding.css";
import { useState } from "react";
import { DetectAgain, DetectedAgents, isSuggested, useSignInCheck } from "../agents/Detection";
import { useApp, useReins } from "../app/context";
import type { SessionKind } from "../app/view";
import { MODES } from "../generated/host";
import { OrcaImport } from "../import/OrcaImport";
import { useOrcaFound } from "../import/useOrca";
import { OptionText } from "../kit/OptionText";
import { describeMode } from "../modes/describe";
import { StartForm } from "../start/StartForm";

const STEPS = [
  {
    title: "Welcome to Reins",
    text: "Reins runs the coding agents on this machine, with your own accounts.",
    Body: Agents,
  },
  {
    title: "How much may agents do unasked?",
    text: "This is Agent Permissions, the default for every agent. You can change it in Settings, or for a single session.",
    Body: Permissions,
  },
  {
    title: "Bring your settings from Orca",
    text: "This is how each agent would start. Nothing changes unless you choose Import, and Orca's files are only read.",
    Body: OrcaImport,
  },
  {
    title: "Start your first session",
    text: "Choose the folder to work in, and say what you want done.",
    Body: FirstSession,
  },
] as const;

export function Onboarding() {
  const { run } = useReins();
  const orca = useOrcaFound();
  const steps = STEPS.filter(({ Body }) => orca || Body !== OrcaImport);
  // The step itself is kept, since its number changes when Orca is found.
  const [current, setCurrent] = useState<(typeof STEPS)[number]>(STEPS[0]);
  const step = steps.indexOf(current);
  const setStep = (index: number) => setCurrent(steps[index] ?? STEPS[0]);
  const { title, text, Body } = current;
  return (
    <main className="onboarding">
      <div className="onboarding-step">
        <header>
          <img src="/icon.svg" alt="" width={32} height={32} />
          <span className="muted">
            Step {step + 1} of {steps.length}
          </span>
        </header>
        <h1>{title}</h1>
        <p className="onboarding-text">{text}</p>
        <Body />
        <footer>
          {step > 0 && (
            <button className="button quiet" onClick={() => setStep(step - 1)}>
              Back
            </button>
          )}
          {step < steps.length - 1 ? (
            <button
              key="next"
              className={`button push-right ${Body === OrcaImport ? "" : "primary"}`}
              autoFocus
              onClick={() => setStep(step + 1)}
            >
              Continue
            </button>
          ) : (
            <button
              key="skip"
              className="button quiet push-right"
              onClick={() => run("finish_onboarding", {})}
            >
              Skip for now
            </button>
          )}
        </footer>
      </div>
    </main>
  );
}

function Agents() {
  const agents = useApp((state) => state.agents);
  const suggested = agents.filter(isSuggested).slice(0, 2);
  const shown = agents.filter((agent) => suggested.includes(agent) || agent.presence.type === "found");
  useSignInCheck();
  return (
    <>
      <DetectedAgents agents={shown} />
      <p className="onboarding-more">
        Settings lists {agents.length - shown.length} more.
        <DetectAgain />
      </p>
    </>
  );
}

function Permissions() {
  const { run } = useReins();
  const mode = useApp((state) => state.settings.settings.mode);
  return (
    <div className="card rows" role="radiogroup" aria-label="Agent Permissions">
      {MODES.map(({ value }) => (
        <label key={value} className="onboarding-mode">
          <OptionText {...describeMode(value)} />
          <input
            type="radio"
            name="mode"
            checked={value === mode}
            onChange={() => run("change_settings", { changes: [{ type: "mode", mode: value }] })}
          />
        </label>
      ))}
    </div>
  );
}

function FirstSession() {
  const { run } = useReins();
  const [choice, setChoice] = useState<{ kind: SessionKind; folder?: string }>({ kind: "chat" });
  return <StartForm {...choice} onChange={setChoice} onStarted={() => run("finish_onboarding", {})} />;
}

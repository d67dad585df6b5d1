/** The stored fields of the new-session form. The prompt has a key of its own, since all hosts share it. */

import type { ModelChoice, PermissionMode } from "../generated/host";

export const PROMPT = "prompt";
export const START_FORM = "start.form";
/** The id of the last task that was made for a session, which may have to wait for its set-up. */
export const MADE_TASK = "start.task";

/** The last first prompts, oldest first. */
export const EARLIER = "start.earlier";

export interface PlaceChoice {
  /** The task or project that the rest was chosen for. */
  scope?: string;
  /** A new task, the project's own folder, or a task's id. */
  place?: string;
  base?: string;
  /** An existing branch to work on, in place of a new one. */
  branch?: string;
  name?: string;
}

export interface StartChoices {
  where?: PlaceChoice;
  agent?: string;
  /** It counts only for the agent and project that it was picked for. */
  account?: { agent: string; project?: string; name: string };
  mode?: PermissionMode;
  model?: ModelChoice;
  /** The name of a saved action. */
  action?: string;
}

export const NO_CHOICES: StartChoices = {};

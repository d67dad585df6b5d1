// The host's own logic for launches and rules, compiled to wasm by scripts/build-wasm and fetched on first use.

import type {
  AgentInfo,
  Exception,
  LaunchRequest,
  LaunchMachine,
  Needs,
  PermissionMode,
  Preview,
  RuleKind,
  RuleProblem,
  Settings,
} from "../generated/host";

type Request = Partial<LaunchRequest> & Pick<LaunchRequest, "agent">;

export interface Logic {
  agents(settings: Settings): AgentInfo[];
  /** The launch with its mode, reasons and commands, or the problem that refuses it. */
  preview(settings: Settings, machine: LaunchMachine, request: Request): Preview;
  /** What `machine` must hold for this request. The host's `read_variables` gives the variables. */
  needs(settings: Settings, machine: LaunchMachine, request: Request): Needs;
  /** What will not follow the shared default. */
  exceptions(settings: Settings, machine: LaunchMachine): Exception[];
  /** The path and mode of the nearest project that holds the folder and has a mode. */
  decidingProject(settings: Settings, folder: string): [string, PermissionMode] | null;
  /** Why a rule would be refused, if it would. */
  ruleProblem(rule: string, kind: RuleKind): RuleProblem | null;
}

function overJson<Result>(call: (...texts: string[]) => string) {
  return (...values: unknown[]) =>
    JSON.parse(call(...values.map((value) => JSON.stringify(value)))) as Result;
}

async function load(): Promise<Logic> {
  const wasm = await import("./pkg/reins_wasm");
  await wasm.default();
  return {
    agents: overJson<AgentInfo[]>(wasm.agents),
    preview: overJson<Preview>(wasm.preview),
    needs: overJson<Needs>(wasm.needs),
    exceptions: overJson<Exception[]>(wasm.exceptions),
    decidingProject: overJson<[string, PermissionMode] | null>(wasm.deciding_project),
    ruleProblem: overJson<RuleProblem | null>(wasm.rule_problem),
  };
}

let loading: Promise<Logic> | undefined;

/** Loads once. A load that failed, as on a dropped link, is tried again by the next call. */
export function loadLogic(): Promise<Logic> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Composes launches in the page, with the host's own logic, so that a preview follows every key. */

import { useMemo } from "react";
import { useLink } from "../../app/context";
import type { LaunchField, LaunchRequest, LaunchMachine, Preview, Settings } from "../../generated/host";
import { useCall } from "../../host/useCall";
import { useShared } from "../context";

type Request = Pick<LaunchRequest, "agent"> & Partial<Pick<LaunchRequest, "prompt" | "own_args" | "surface">>;

/** The host's side of these launches: only the variables and files that their texts name are fetched. */
export function useMachine(settings: Settings, requests: Request[]): LaunchMachine {
  const { logic } = useShared();
  const shell = useLink((link) => link.info?.shell ?? "posix");
  const needs = (variables: LaunchMachine["variables"]) =>
    requests.map((request) => logic.needs(settings, { shell, variables }, request));

  const names = [...new Set(needs({}).flatMap(({ variables }) => variables))];
  const variables = useCall("read_variables", names.length > 0 ? { names } : null).value;
  const paths = needs(variables ?? {}).flatMap(({ files }) => files);
  const files = useCall("read_launch_files", paths.length > 0 ? { paths } : null).value;
  return useMemo(() => ({ shell, variables: variables ?? {}, files }), [shell, variables, files]);
}

export function usePreview(settings: Settings, request: Request): Preview {
  const { logic } = useShared();
  return logic.preview(settings, useMachine(settings, [request]), request);
}

export function problemIn(preview: Preview, field: LaunchField) {
  return preview.type === "refused" && preview.problem.field === field ? preview.problem : undefined;
}

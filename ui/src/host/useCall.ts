import { useEffect, useState } from "react";
import { useLink, useReins } from "../app/context";
import type { HostError } from "../generated/host";
import type { CommandName, Params, Result } from "../platform/types";
import { toHostError } from "./errors";
import { useCan } from "./useCan";

export interface Answered<Value> {
  value?: Value;
  error?: HostError;
  /** False while `value` and `error` still belong to an earlier question. */
  fresh: boolean;
}

/** Asks the host whenever the parameters or `revision` change, and after reconnecting. `null` asks nothing,
 * and nor does a command that this client may not call. */
export function useCall<Name extends CommandName>(
  command: Name,
  params: Params<Name> | null,
  revision?: unknown,
): Answered<Result<Name>> {
  const { host } = useReins();
  const online = useLink((link) => link.status === "online");
  const question = useCan(command) ? params && JSON.stringify(params) : null;
  const [answer, setAnswer] = useState<{
    question?: string;
    revision?: unknown;
    value?: Result<Name>;
    error?: HostError;
  }>({});

  useEffect(() => {
    if (question === null || !online) return undefined;
    let wanted = true;
    host.call(command, JSON.parse(question)).then(
      (value) => wanted && setAnswer({ question, revision, value }),
      (thrown) => wanted && setAnswer({ question, revision, error: toHostError(thrown) }),
    );
    return () => {
      wanted = false;
    };
  }, [host, command, question, revision, online]);

  if (question === null) return { fresh: false };
  return {
    value: answer.value,
    error: answer.error,
    fresh: answer.question === question && answer.revision === revision,
  };
}

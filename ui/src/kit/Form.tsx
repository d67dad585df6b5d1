/** What every form needs: no navigation on submitting, the state of its call, and a place for the refusal. */

import { useEffect, useRef, useState, type ComponentProps } from "react";
import { useReins } from "../app/context";
import type { HostError } from "../generated/host";
import { toHostError } from "../host/errors";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit(): unknown };

export function Form({ onSubmit, ...rest }: Props) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        // React would carry it up to a form that holds this one's dialog.
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}

/**
 * Tracks a form's submission. It stays busy after success, since the form is about to close. An error that arrives
 * after it has closed becomes a toast.
 */
export function useAttempt() {
  const [state, setState] = useState<{ busy?: boolean; error?: HostError }>({});
  const { report } = useReins();
  const open = useRef(false);
  useEffect(() => {
    open.current = true;
    return () => void (open.current = false);
  }, []);
  async function attempt(work: () => Promise<unknown>) {
    setState({ busy: true });
    await work().catch((thrown) =>
      open.current ? setState({ error: toHostError(thrown) }) : report(thrown),
    );
  }
  return { ...state, attempt, reset: () => setState({}) };
}

export function Refusal({ error }: { error?: { message: string } }) {
  return (
    error && (
      <p className="field-error" role="alert">
        {error.message}
      </p>
    )
  );
}

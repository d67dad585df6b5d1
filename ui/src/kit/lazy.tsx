/** Code that loads when first needed. Unlike Suspense, which holds a reveal back for 300 ms, it shows at once. */

import { use, useEffect, useState, type ComponentType } from "react";
import { ReinsContext } from "../app/context";

/** Returns a hook that gives the loaded value, `undefined` until then, and throws if loading fails. */
export function lazyValue<Value>(load: () => Promise<Value>) {
  let loaded: { value: Value } | undefined;
  return function useLoaded(): Value | undefined {
    const [outcome, setOutcome] = useState<{ value?: Value; error?: unknown } | undefined>(loaded);
    const link = use(ReinsContext)?.host.link;
    useEffect(() => {
      if (outcome) return;
      load().then(
        (value) => setOutcome((loaded = { value })),
        (error) => {
          if (link?.getState().status !== "offline") return setOutcome({ error });
          // A browser remembers that an import failed for as long as the page lives.
          link.subscribe(({ status }) => status === "online" && location.reload());
        },
      );
    }, [outcome, link]);
    if (outcome?.error) throw outcome.error;
    return outcome?.value;
  };
}

export function lazyView<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const useModule = lazyValue(async () => ({ View: await load() }));
  return function LazyView(props: Props) {
    const module = useModule();
    return module ? <module.View {...props} /> : null;
  };
}

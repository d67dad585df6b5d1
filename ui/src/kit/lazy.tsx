/** Code that loads when first needed. Unlike Suspense, which holds a reveal back for 300 ms, it shows at once. */

import { useEffect, useState, type ComponentType } from "react";

/** Returns a hook that gives the loaded value, `undefined` until then, and throws if loading fails. */
export function lazyValue<Value>(load: () => Promise<Value>) {
  let loaded: { value: Value } | undefined;
  return function useLoaded(): Value | undefined {
    const [outcome, setOutcome] = useState<{ value?: Value; error?: unknown } | undefined>(loaded);
    useEffect(() => {
      if (outcome) return;
      load().then(
        (value) => setOutcome((loaded = { value })),
        (error) => setOutcome({ error }),
      );
    }, [outcome]);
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

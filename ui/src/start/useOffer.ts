import { useState } from "react";
import { useCall } from "../host/useCall";

interface Wanted {
  agent: string;
  account?: string;
  folder: string;
}

/**
 * The models and commands of the agent's last chat. One that has had none is started to ask, but only once the person
 * opens the models or begins a command.
 */
export function useOffer(wanted: Wanted | undefined, prompt: string) {
  const known = useCall("get_offer", wanted ? { agent: wanted.agent, folder: wanted.folder } : null);
  const [opened, setOpened] = useState<{ agent?: string; tries: number }>({ tries: 0 });
  const needed =
    known.fresh &&
    (opened.agent === wanted?.agent
      ? !known.value?.models.length
      : prompt[0] === "/" && !known.value?.commands.length);
  const asked = useCall(
    "ask_for_offer",
    wanted && needed ? { agent: wanted.agent, account: wanted.account } : null,
    opened.tries,
  );
  const offer = (asked.fresh ? asked.value : undefined) ?? (known.fresh ? known.value : undefined);
  const failure = asked.fresh ? asked.error : undefined;
  const outcome = asked.fresh ? (failure?.message ?? "This agent lists no models.") : "Asking the agent…";
  return {
    offer,
    fresh: known.fresh,
    asking: {
      onOpen: () => setOpened({ agent: wanted?.agent, tries: opened.tries + (failure ? 1 : 0) }),
      note: offer?.models.length ? undefined : outcome,
    },
  };
}

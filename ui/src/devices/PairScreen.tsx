/** Where a device trades a code for its token. It waits for a tap, so that a link's preview spends no code. */

import "./devices.css";
import { Smartphone } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { toHostError } from "../host/errors";
import { Empty } from "../kit/Empty";
import type { PairedPage } from "../platform/types";

const KINDS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

export function PairScreen({ page, why }: { page: PairedPage; why?: string }) {
  const [code, setCode] = useState(page.code ?? "");
  const [name, setName] = useState(() => KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? "");
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  // Only Safari on a phone or tablet has this, and it is false outside an installed app.
  const installsApart = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setState({ busy: true });
    page.pair({ code, name }).catch((thrown) => setState({ error: toHostError(thrown).message }));
  }

  return (
    <Empty icon={Smartphone} title="Pair this device" text={why}>
      <form className="pair-form" onSubmit={submit}>
        <label>
          Code
          <input
            className="input mono"
            placeholder="XXXXX-XXXXX"
            autoCapitalize="characters"
            autoComplete="off"
            autoCorrect="off"
            spellCheck={false}
            maxLength={32}
            required
            value={code}
            onChange={({ target }) => setCode(target.value)}
          />
        </label>
        <label>
          Name of this device
          <input
            className="input"
            maxLength={60}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
        {state.error && (
          <p className="field-error" role="alert">
            {state.error}
          </p>
        )}
        <button className="button primary" disabled={state.busy}>
          Pair
        </button>
        {installsApart && (
          <p className="muted">
            For push, first add this page to the Home Screen, and type the code there. The app does not share
            Safari’s pairing.
          </p>
        )}
      </form>
    </Empty>
  );
}

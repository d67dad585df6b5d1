/** Where a device trades a code for its token. It waits for a tap, so that a link's preview spends no code. */

import "./devices.css";
import { Smartphone } from "lucide-react";
import { useState } from "react";
import { Empty } from "../kit/Empty";
import { Form, Refusal, useAttempt } from "../kit/Form";
import type { PairedPage } from "../platform/types";

const KINDS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

export function PairScreen({ page, why }: { page: PairedPage; why?: string }) {
  const [code, setCode] = useState(page.code ?? "");
  const [name, setName] = useState(() => KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? "");
  const { busy, error, attempt } = useAttempt();
  // Only Safari on a phone or tablet has this, and it is false outside an installed app.
  const installsApart = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

  return (
    <Empty icon={Smartphone} title="Pair this device" text={why}>
      <Form className="pair-form" onSubmit={() => attempt(() => page.pair({ code, name }))}>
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
        <Refusal error={error} />
        <button className="button primary" disabled={busy}>
          Pair
        </button>
        {installsApart && (
          <p className="muted">
            For push, first add this page to the Home Screen, and type the code there. The app does not share
            Safari’s pairing.
          </p>
        )}
      </Form>
    </Empty>
  );
}
